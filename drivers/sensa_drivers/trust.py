"""Whom a secure WebSocket trusts."""

import ssl


def context_for(url: str) -> ssl.SSLContext | None:
    """The system's own verifier. Windows fetches root certificates on demand, which OpenSSL cannot do."""
    if not url.lower().startswith("wss:"):
        return None
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
