"""Parsing with the standard library, which is fast but knows only this Python's syntax."""

import ast
import warnings


def parse_with_ast(code: str) -> ast.Module | SyntaxError | None:
    """The tree; else the syntax error; else None, where the code is too deep for `ast`."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(code)
    except SyntaxError as error:
        return error
    except ValueError as error:
        return SyntaxError(str(error))
    except (RecursionError, MemoryError):
        return None


def expression_in(text: str) -> ast.expr | None:
    tree = parse_with_ast(f"({text}\n)")
    statement = tree.body[0] if isinstance(tree, ast.Module) else None
    return statement.value if isinstance(statement, ast.Expr) else None
