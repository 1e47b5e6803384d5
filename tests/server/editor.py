"""An editor's side of the protocol, on pytest-lsp's client."""

import asyncio
import contextlib

from lsprotocol import types
from pygls.workspace import TextDocument
from pytest_lsp import client_capabilities, make_test_lsp_client

from support import BIN, clean

EVERYWHERE = types.Range(types.Position(0, 0), types.Position(10**6, 0))


class Editor:
    def __init__(self, client, root):
        self.client, self.root, self.texts, self.version = client, root, {}, 0

    def uri(self, name):
        return name if ":" in name else (self.root / name).as_uri()

    def identifier(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    async def open(self, name, text):
        self.texts[self.uri(name)] = clean(text)
        item = types.TextDocumentItem(self.uri(name), "python", 0, clean(text))
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return await self.diagnostics(name)

    async def type(self, name, text):
        self.texts[self.uri(name)], self.version = text, self.version + 1
        self.client.text_document_did_change(
            types.DidChangeTextDocumentParams(
                types.VersionedTextDocumentIdentifier(self.version, self.uri(name)),
                [types.TextDocumentContentChangeWholeDocument(text)],
            )
        )
        return await self.diagnostics(name)

    async def after_change_on_disk(self, changed, name):
        event = types.FileEvent(self.uri(changed), types.FileChangeType.Changed)
        self.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([event]))
        return await self.diagnostics(name)

    async def diagnostics(self, name):
        """The next ones that the server sends unasked."""
        self.client.diagnostics.pop(self.uri(name), None)
        async with asyncio.timeout(60):
            while self.uri(name) not in self.client.diagnostics:
                await asyncio.sleep(0.001)
        return list(self.client.diagnostics[self.uri(name)])

    async def actions(self, name, where=EVERYWHERE, only=None):
        context = types.CodeActionContext([], only)
        request = types.CodeActionParams(self.identifier(name), where, context)
        return list(await self.client.text_document_code_action_async(request))

    async def hover(self, name, line, character):
        request = types.HoverParams(self.identifier(name), types.Position(line, character))
        answer = await self.client.text_document_hover_async(request)
        return answer and answer.contents.value

    async def hints(self, name):
        request = types.InlayHintParams(text_document=self.identifier(name), range=EVERYWHERE)
        return await self.client.text_document_inlay_hint_async(request)

    def after(self, action, name):
        """The text with an action's edits made, by pygls' own reading of UTF-16 positions."""
        document = TextDocument(self.uri(name), self.texts[self.uri(name)])
        edits = action.edit.changes.get(self.uri(name), [])
        for edit in sorted(edits, key=lambda edit: edit.range.start)[::-1]:
            document.apply_change(types.TextDocumentContentChangePartial(edit.range, edit.new_text))
        return document.source


@contextlib.asynccontextmanager
async def editing(root, *flags, encodings=None):
    client = make_test_lsp_client()
    client.registrations = []
    client.feature(types.CLIENT_REGISTER_CAPABILITY)(
        lambda params: client.registrations.extend(params.registrations)
    )
    await client.start_io(str(BIN / "split-lint"), "server", *flags)
    capabilities = client_capabilities("visual-studio-code")
    capabilities.general = types.GeneralClientCapabilities(position_encodings=encodings)
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=root.as_uri()))
    try:
        yield Editor(client, root)
    finally:
        # After a fault the client sends no `exit`, and would wait for ever.
        async with asyncio.timeout(30):
            await client.shutdown_session()
            await client.stop()
