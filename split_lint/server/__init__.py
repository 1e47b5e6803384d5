"""The language server. It presents the engine's findings, so they are the command line's."""
