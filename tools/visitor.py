"""A visitor without a browser: speaks Streamlit's own protocol, at almost no cost to the machine."""

import asyncio
import re
import time
import urllib.error
import urllib.request
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

NO_XSRF = "--server.enableXsrfProtection=false"  # only a browser has the token that uploads need
_REFUSAL = re.compile("MB of memory|no room|could not be used")


class RefusedError(RuntimeError):
    """The server said that it has no memory for this, or why it cannot use the file."""


class Visitor:
    def __init__(self, url: str, socket: ClientConnection) -> None:
        self._url, self._socket = url, socket
        self._session = self._page = self.address = ""
        self._fetched: set[str] = set()
        self._expanders: dict[str, str] = {}
        self.elements: list[Any] = []  # of the last run
        self.answered_after = 0.0  # seconds, likewise
        self._in_main: list[Any] = []  # those that are not in the sidebar

    async def open(self, page: str, *widgets: WidgetState, **query: object) -> float:
        """Returns the seconds until the page, with its maps, has arrived. A page with an error raises."""
        message, start = BackMsg(), time.perf_counter()
        message.rerun_script.page_name = self._page = page
        message.rerun_script.query_string = self.address = urlencode(query, doseq=True) or self.address
        message.rerun_script.widget_states.widgets.extend(widgets)
        await self._socket.send(message.SerializeToString())
        async with asyncio.timeout(300):
            self.answered_after = await self._read_run() - start
        for component in self.find("bidi_component"):
            for path in {"media/" + part.split('"')[0] for part in component.json.split('"media/')[1:]} - self._fetched:
                request = urllib.request.Request(f"{self._url}/{path}", headers={"Accept-Encoding": "gzip"})
                await asyncio.to_thread(lambda request=request: urllib.request.urlopen(request).read())
                self._fetched.add(path)
        errors = [alert.body for alert in self.find("alert") if alert.format == alert.ERROR] + self.find("exception")
        if refusals := [text for text in map(str, errors) if _REFUSAL.search(text)]:
            raise RefusedError(f"/{page}: {refusals[0]}")
        if errors or not self.find("heading"):
            raise RuntimeError(f"/{page} failed: {errors}")
        return time.perf_counter() - start

    async def press(self, label: str) -> float:
        button = next(each for each in self.find("button") if each.label == label)
        return await self.open(self._page, WidgetState(id=button.id, trigger_value=True))

    async def select(self, label: str) -> float:
        """One of the tabs on the page."""
        group = next(each for each in self.find("button_group") if label in [o.content for o in each.options])
        state = WidgetState(id=group.id)
        state.string_array_value.data.append(label)
        return await self.open(self._page, state)

    async def set_number(self, expander: str, label: str, value: int) -> float:
        opened = WidgetState(id=self._expanders[expander], bool_value=True)
        await self.open(self._page, opened)
        field = next(each for each in self.find("number_input") if each.label == label)
        return await self.open(self._page, opened, WidgetState(id=field.id, double_value=value))

    async def upload(self, content: bytes) -> float:
        await self.open("data")
        start, file = time.perf_counter(), str(uuid.uuid4())
        head = f'--{file}\r\nContent-Disposition: form-data; name="file"; filename="data.csv"\r\n\r\n'
        request = urllib.request.Request(
            f"{self._url}/_stcore/upload_file/{self._session}/{file}",
            head.encode() + content + f"\r\n--{file}--\r\n".encode(),
            {"Content-Type": f"multipart/form-data; boundary={file}"},
            method="PUT",
        )
        try:
            await asyncio.to_thread(urllib.request.urlopen, request)
        except urllib.error.HTTPError as error:
            raise RefusedError(error.read().decode()) if error.code == 413 else error from None
        state = WidgetState(id=self.find("file_uploader")[0].id)
        state.file_uploader_state_value.uploaded_file_info.add(file_id=file, name="data.csv", size=len(content))
        await self.open("data", state)
        if not any("data.csv" in str(element).replace("\\", "") for element in self._in_main):
            raise RuntimeError("The upload was not taken.")
        return time.perf_counter() - start

    def buttons(self) -> list[str]:
        """The labels of those that can be pressed, outside the sidebar."""
        return [each.button.label for each in self._in_main if each.HasField("button") and not each.button.disabled]

    def find(self, kind: str) -> list[Any]:
        return [getattr(element, kind) for element in self.elements if element.WhichOneof("type") == kind]

    async def _read_run(self) -> float:
        """Returns when the answer came: the first bold sentence, or else the page's end."""
        answered_at, lead = 0.0, None
        while True:
            reply = ForwardMsg.FromString(await self._socket.recv())
            kind = reply.WhichOneof("type")
            if kind == "new_session":
                self._session, self.elements, self._in_main = reply.new_session.initialize.session_id, [], []
            elif kind == "page_info_changed":
                self.address = reply.page_info_changed.query_string
            elif kind == "delta":
                delta, path = reply.delta, reply.metadata.delta_path
                self.elements.append(element := delta.new_element)
                if path[0] == 0:
                    self._in_main.append(element)
                if delta.HasField("add_block"):
                    block = delta.add_block
                    self._expanders[block.expandable.label] = block.expandable.id
                    lead = list(path) if "-lead" in block.id else lead
                elif lead and not answered_at and path[:-1] == lead:
                    answered_at = time.perf_counter()
            elif kind == "script_finished" and reply.script_finished != reply.FINISHED_EARLY_FOR_RERUN:
                return answered_at or time.perf_counter()


@asynccontextmanager
async def visitor(url: str, cookie: str = "") -> AsyncIterator[Visitor]:
    """Visitors with one `cookie` are tabs of one browser."""
    address, headers = url.replace("http", "ws", 1) + "/_stcore/stream", {"Cookie": cookie}
    patient: dict[str, Any] = {"max_size": None, "open_timeout": 60, "ping_interval": None}
    async with connect(address, additional_headers=headers, proxy=None, **patient) as socket:
        yield Visitor(url, socket)
