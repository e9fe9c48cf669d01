import asyncio
import re
from urllib.parse import urljoin

import pytest
from aiohttp.test_utils import TestClient, TestServer
from aiohttp.web import Application

from sensa_tray.workbench import manual, routes

pytestmark = pytest.mark.portable


def test_every_page_image_and_heading_that_the_manual_links_to_is_served():
    async def crawl():
        app = Application()
        routes.add_routes(app, None)
        pages, waiting, anchors = {}, ["/static/manual/"], set()
        async with TestClient(TestServer(app)) as client:
            for missing in ("nothing.md", "..%2Fpyproject.toml"):
                assert (await client.get(f"/static/manual/{missing}")).status == 404
            while waiting:
                if (path := waiting.pop()) in pages:
                    continue
                response = await client.get(path)
                assert response.status == 200, path
                pages[path] = await response.text() if response.content_type == "text/html" else ""
                for link in re.findall(r'<\w+ [^>]*?(?:href|src)="(?!https?:)([^"]+)"', pages[path]):
                    target, _, anchor = urljoin(path, link).partition("#")
                    waiting.append(target)
                    anchors |= {(target, anchor)} if anchor else set()
        return pages, anchors

    pages, anchors = asyncio.run(crawl())
    assert {f"/static/manual/{path.name}" for path in manual.FOLDER.glob("*.md")} <= set(pages)
    assert "/static/manual/images/tray.png" in pages and "<table>" in pages["/static/manual/desktop.md"]
    assert [(path, anchor) for path, anchor in anchors if f'id="{anchor}"' not in pages[path]] == []
