"""Who may use a server on loopback, and what a browser may do with its pages."""

import hmac

from aiohttp import web

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    # Turning text into markup throws, so a name from the game cannot become an element.
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
PAGE_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The page's address holds the token.
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def is_from_this_site(request: web.Request, port: int) -> bool:
    """Any page in the user's browser can send here, by address or by a name that it has pointed at us."""
    host = request.headers.get("Host", "")
    is_ours = host in (f"127.0.0.1:{port}", f"localhost:{port}")
    return is_ours and request.headers.get("Origin", f"http://{host}") == f"http://{host}"


def has_token(request: web.Request, token: str) -> bool:
    given = request.headers.get("Authorization", "").removeprefix("Bearer ") or request.query.get("token")
    return hmac.compare_digest((given or "").encode(errors="replace"), token.encode())
