"""Requests as the remote's page makes them."""

import http.client
import json
from urllib.parse import urlsplit


def ask(url, path, body=None, **headers):
    parts = urlsplit(url)
    connection = http.client.HTTPConnection(parts.netloc, timeout=60)
    try:
        sent = json.dumps(body) if body else None
        connection.request("POST" if body else "GET", f"{path}?{parts.query}", sent, headers)
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()
