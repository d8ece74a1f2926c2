"""The few calls to Label Studio that the bridge makes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count
from typing import Any

import httpx

from cuedrop.errors import CuedropError

Json = dict[str, Any]

_PAGE_SIZE = 100
_TASK_FIELDS = "id,data,created_at,annotations"
_ANNOTATION_FIELDS = "result,was_cancelled,lead_time,completed_by,updated_by,updated_at"
_TIMEOUT = httpx.Timeout(60.0, connect=5.0)
_ADDRESS_MEND = "Give Label Studio's own address, such as http://localhost:8080."
_TOKEN_MEND = (
    "Make a personal access token under Account & Settings, and give that: a legacy token will "
    "not do. If there is no such choice, enable it under Organization > API Tokens Settings."
)


class OutageError(CuedropError):
    """Label Studio cannot be reached just now. A write may or may not have happened."""


class ShrankError(OutageError):
    """A list must be read again."""


class Api:
    """Never follows a redirect, so the token goes to the named host alone."""

    def __init__(self, url: str, token: str) -> None:
        self.url = _checked_url(url)
        self._refresh_token = token.strip()
        self._access_token: str | None = None
        self._http = httpx.Client(base_url=self.url, timeout=_TIMEOUT, follow_redirects=False)

    def close(self) -> None:
        self._http.close()

    def projects(self) -> Iterator[Json]:
        pages = self._pages("api/projects/", "results", "count", {"ordering": "created_at"})
        return chain.from_iterable(pages)

    def create_project(self, project: Json) -> Json:
        return dict(self._json(self._call("POST", "api/projects/", json=project)))

    def change_project(self, project: int, changes: Json) -> None:
        self._json(self._call("PATCH", f"api/projects/{project}/", json=changes))

    def task_pages(self, project: int) -> Iterator[list[Json]]:
        """Each page is fetched when it is asked for. Naming the fields makes that much quicker."""
        options = {"project": project, "fields": "all", "resolve_uri": "false"}
        options["include"] = f"{_TASK_FIELDS},{_ANNOTATION_FIELDS}"  # One list serves both.
        return self._pages("api/tasks/", "tasks", "total", options)

    def task(self, number: int) -> Json | None:
        response = self._call("GET", f"api/tasks/{number}/", params={"resolve_uri": "false"})
        return None if response.status_code == httpx.codes.NOT_FOUND else dict(self._json(response))

    def add_tasks(self, project: int, tasks: Sequence[Json]) -> list[int]:
        """Not idempotent: after an OutageError, look before trying again."""
        path = f"api/projects/{project}/import"
        response = self._call("POST", path, json=tasks, params={"return_task_ids": "true"})
        return list(self._json(response)["task_ids"])

    def delete_task(self, number: int) -> None:
        response = self._call("DELETE", f"api/tasks/{number}/")
        if response.is_error and response.status_code != httpx.codes.NOT_FOUND:
            self._json(response)

    def emails(self) -> dict[int, str]:
        """Without those who were removed from the organisation, who are all called "Deleted"."""
        users = self._json(self._call("GET", "api/users/"))
        return {user["id"]: user["email"] for user in users if "@" in user["email"]}

    def _pages(
        self, path: str, key: str, total: str, options: Mapping[str, Any]
    ) -> Iterator[list[Json]]:
        seen = length = 0
        for page in count(1):
            paging = {"page": page, "page_size": _PAGE_SIZE}
            response = self._call("GET", path, params={**options, **paging})
            is_past_the_end = page > 1 and response.status_code == httpx.codes.NOT_FOUND
            if is_past_the_end or (listing := self._json(response))[total] < length:
                # Items have moved up to pages that were already read.
                raise ShrankError("Label Studio's list shrank while it was being read.")
            yield listing[key]
            seen, length = seen + len(listing[key]), listing[total]
            if seen >= length or not listing[key]:
                return

    def _call(self, method: str, path: str, **content: Any) -> httpx.Response:
        # An access token lasts five minutes. A refused call did nothing, so it is safe to repeat.
        for _ in range(2):
            self._access_token = self._access_token or self._sign_in()
            headers = {"Authorization": f"Bearer {self._access_token}"}
            response = self._send(method, path, headers=headers, **content)
            if response.status_code != httpx.codes.UNAUTHORIZED:
                return response
            self._access_token = None
        raise CuedropError(
            f"Label Studio at {self.url} knows the token but lets it do nothing, as when personal "
            "access tokens are switched off. Enable them under Organization > API Tokens Settings."
        )

    def _sign_in(self) -> str:
        response = self._send("POST", "api/token/refresh/", json={"refresh": self._refresh_token})
        if response.status_code in (httpx.codes.BAD_REQUEST, httpx.codes.UNAUTHORIZED):
            raise CuedropError(f"Label Studio at {self.url} refused the token. {_TOKEN_MEND}")
        match self._json(response):
            case {"access": str(token)}:
                return token
        raise CuedropError(f"{self.url} does not answer as Label Studio does. {_ADDRESS_MEND}")

    def _send(self, method: str, path: str, **content: Any) -> httpx.Response:
        try:
            response = self._http.request(method, path, **content)
        except httpx.RequestError as error:
            cause = str(error) or type(error).__name__
            raise OutageError(f"Cannot reach Label Studio at {self.url} ({cause}).") from error
        if response.is_server_error or response.status_code in (408, 429):
            raise OutageError(f"Label Studio at {self.url} answered {response.status_code}.")
        if response.is_redirect:
            target = response.headers.get("location")
            raise CuedropError(f"{self.url} redirects to {target!r}. {_ADDRESS_MEND}")
        return response

    def _json(self, response: httpx.Response) -> Any:
        call = f"{response.request.method} {response.request.url.path}"
        try:
            content = response.json()
        except ValueError:
            raise CuedropError(
                f"{self.url} answered {call} with {response.status_code} and no JSON. "
                + _ADDRESS_MEND
            ) from None
        if response.is_error:
            raise CuedropError(
                f"Label Studio refused {call} with {response.status_code}: {str(content)[:300]}"
            )
        return content


def _checked_url(url: str) -> str:
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.userinfo:
        raise CuedropError("Leave the name and password out of the address: the token signs in.")
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.query:
        raise CuedropError(f"{url!r} is not a server's address. {_ADDRESS_MEND}")
    return str(parsed).rstrip("/")
