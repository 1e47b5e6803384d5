"""Time the language server from an edit to its diagnostics, and watch its memory. Linux only."""

import argparse
import json
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from corpus import BIN, corpus_from_arguments

FILES = 50
EDITS = 1000


class Server:
    def __init__(self, root: Path) -> None:
        self._process = subprocess.Popen(
            [BIN / "split-lint", "server"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )
        self._send("initialize", {"capabilities": {}, "rootUri": root.as_uri()}, id=1)
        self._receive()
        self._send("initialized", {})

    def _send(self, method: str, params: object, **more: object) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self) -> Any:
        headers = b"".join(iter(self._process.stdout.readline, b"\r\n"))
        return json.loads(self._process.stdout.read(int(re.search(rb"\d+", headers)[0])))

    def seconds(self, event: str, path: Path, text: str = "", version: int = 0) -> float:
        """From the message to the diagnostics that answer it."""
        document = {"uri": path.as_uri(), "languageId": "python", "version": version}
        params = {"textDocument": document | {"text": text}}
        if event == "didChange":
            params = {"textDocument": document, "contentChanges": [{"text": text}]}
        start = time.perf_counter()
        self._send(f"textDocument/{event}", params)
        assert self._receive()["params"]["uri"] == path.as_uri()
        return time.perf_counter() - start

    @property
    def megabytes(self) -> float:
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024

    def stop(self) -> None:
        self._process.communicate()


def importing_libcst() -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import libcst"], check=True)
    return time.perf_counter() - start


def main() -> None:
    corpus, _ = corpus_from_arguments(argparse.ArgumentParser(description=__doc__))
    line = [BIN / "split-lint", "list", "--no-follow-imports", "--output-format", "json", corpus]
    listed = json.loads(subprocess.run(line, capture_output=True, check=True).stdout)
    files = sorted({Path(call["filename"]) for call in listed}, key=lambda p: -p.stat().st_size)
    server, opens, edits, imports = Server(corpus), [], [], []
    for path in files[:FILES]:
        text = path.read_text()
        opens.append(server.seconds("didOpen", path, text))
        edits += (server.seconds("didChange", path, f"n = {n}\n{text}", n) for n in (1, 2, 3))
        server.seconds("didClose", path)
        imports.append(importing_libcst())
    edit, baseline = statistics.median(edits), statistics.median(imports)
    print(f"Edit to diagnostics: median {edit:.3f} s, slowest {max(edits):.3f} s")
    print(f"Opening a file: median {statistics.median(opens):.3f} s")
    print(f"`import libcst`: median {baseline:.3f} s. Ratio {edit / baseline:.2f} (target: 1)")

    path = next(path for path in files if path.name == "modeling_gpt2.py")
    text, sizes = path.read_text(), {}
    server.seconds("didOpen", path, text)
    for n in range(1, EDITS + 1):
        server.seconds("didChange", path, f"{text}\ntorch.split(torch.ones({n}), {n})\n", n)
        sizes[n] = server.megabytes
    print("Memory:", ", ".join(f"{sizes[n]:.0f} MB after edit {n}" for n in (100, 500, EDITS)))
    server.stop()


if __name__ == "__main__":
    main()
