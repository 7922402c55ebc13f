"""A small OpenID Connect provider on loopback. It signs in whoever `claims` says, and checks its client."""

import base64
import hashlib
import json
import secrets
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import ECKey, KeySet

from tests.support.loopback import Loopback

CLIENT_ID, CLIENT_SECRET = "termloom", "a-secret"


def new_key():
    return ECKey.generate_key("P-256", {"kid": "only"})


class LoopbackProvider(Loopback):
    def __init__(self):
        super().__init__(Handler)
        self.claims = {"sub": "1001", "preferred_username": "newcomer"}
        self.profile, self.grants = {}, {}
        self.signing_key = self.published_key = new_key()
        self.settings = {
            "oidc_issuer": self.url,
            "oidc_client_id": CLIENT_ID,
            "oidc_client_secret": CLIENT_SECRET,
            "oidc_name": "Example ID",
        }

    def documents(self):
        discovery = {
            "issuer": self.url,
            "authorization_endpoint": f"{self.url}/authorize",
            "token_endpoint": f"{self.url}/token",
            "userinfo_endpoint": f"{self.url}/userinfo",
            "jwks_uri": f"{self.url}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        }
        return {
            "/.well-known/openid-configuration": discovery,
            "/keys": KeySet([self.published_key]).as_dict(private=False),
            "/userinfo": {"sub": self.claims["sub"]} | self.profile,
        }

    def authorize(self, query):
        code = secrets.token_hex()
        self.grants[code] = query
        return f"{query['redirect_uri']}?{urlencode({'code': code, 'state': query['state']})}"

    def redeem(self, form, authorization):
        grant = self.grants.pop(form["code"], None)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
        client = base64.b64decode(authorization.removeprefix("Basic ")).decode()
        if not (
            grant
            and client == f"{CLIENT_ID}:{CLIENT_SECRET}"
            and grant["redirect_uri"] == form["redirect_uri"]
            and (grant["code_challenge_method"], grant["code_challenge"]) == ("S256", challenge.decode()[:-1])
        ):
            return 400, {"error": "invalid_grant"}
        now = int(time.time())
        claims = {"iss": self.url, "aud": CLIENT_ID, "iat": now, "exp": now + 600, "nonce": grant["nonce"]}
        id_token = jwt.encode({"alg": "ES256", "kid": "only"}, claims | self.claims, self.signing_key)
        return 200, {"access_token": secrets.token_hex(), "token_type": "Bearer", "id_token": id_token}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        if url.path == "/authorize":
            self.answer(302, {}, Location=self.server.authorize(dict(parse_qsl(url.query))))
        else:
            self.answer(200, self.server.documents()[url.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.answer(*self.server.redeem(form, self.headers["Authorization"]))

    def answer(self, status, content, **headers):
        self.send_response_only(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(content).encode())
