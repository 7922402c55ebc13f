"""Talk to an OpenID Connect provider, by the authorisation code flow. This module needs the extra `oidc`."""

import hmac
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass

import httpx2
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.starlette_client import OAuth, StarletteOAuth2App
from joserfc.errors import JoseError

from termloom.accounts.identities import Person
from termloom.errors import Forbidden, Unavailable
from termloom.formats import clean
from termloom.settings import Settings
from termloom.store import User

TIMEOUT_SECONDS = 10
NAME_CLAIMS = ("preferred_username", "email", "name")

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class SignOnProvider:
    """State, nonce and PKCE verifier all follow from a secret that the browser keeps.

    So the server remembers nothing, and one web process can finish what another began.
    """

    settings: Settings

    def knows(self, user: User) -> bool:
        return any(self._is_issuer(identity.issuer) for identity in user.identities)

    async def address(self, callback: str, secret: str) -> str:
        """Where to send the browser."""
        with self._plain_failures():
            proofs = {name: _derived(secret, name) for name in ("state", "nonce", "code_verifier")}
            return str((await self._client().create_authorization_url(callback, **proofs))["url"])

    async def person(self, callback: str, secret: str, answer: Mapping[str, str]) -> Person:
        """`answer` is the query with which the browser came back."""
        state = answer.get("state", "")
        if not (secret and hmac.compare_digest(state.encode(), _derived(secret, "state").encode())):
            raise Forbidden("This sign-in has expired, or began in another browser or tab. Start it again.")
        if "code" not in answer:
            reason = answer.get("error", "no reason given")[:80]
            raise Forbidden(f"The sign-in with {self.settings.oidc_name} was refused ({reason}).")
        with self._plain_failures():
            client = self._client()
            token = await client.fetch_access_token(
                callback, code=answer["code"], code_verifier=_derived(secret, "code_verifier")
            )
            claims = await client.parse_id_token(
                token, _derived(secret, "nonce"), {"aud": {"values": [self.settings.oidc_client_id]}}
            )
            if claims is None or not claims["sub"]:
                raise ValueError("It sent no ID token, or one with an empty subject.")
            # Some releases of Authlib leave the issuer unchecked once they are given an audience.
            if not self._is_issuer(claims["iss"]):
                raise ValueError(f"Its ID token is from {claims['iss']!r}, not from TERMLOOM_OIDC_ISSUER.")
            name = _name_in(claims)
            # Some providers keep the profile out of the ID token.
            if not name and "userinfo_endpoint" in client.server_metadata:
                name = _name_in(await client.userinfo(token={**token, "userinfo": claims}))
            return Person(claims["iss"], str(claims["sub"]), name or str(claims["sub"]))

    def _is_issuer(self, name: object) -> bool:
        return str(name).rstrip("/") == self.settings.oidc_issuer.rstrip("/")

    def _client(self) -> StarletteOAuth2App:
        """A new one each time: it notices new keys, and an outage before the browser is sent into it."""
        settings = self.settings
        return OAuth().register(
            "provider",
            client_cls=StarletteOAuth2App,
            client_id=settings.oidc_client_id,
            client_secret=settings.oidc_client_secret.get_secret_value() or None,
            server_metadata_url=f"{settings.oidc_issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={
                "scope": "openid profile email",
                "code_challenge_method": "S256",
                "timeout": TIMEOUT_SECONDS,
            },
        )

    @contextmanager
    def _plain_failures(self) -> Iterator[None]:
        name = self.settings.oidc_name
        try:
            yield
        except httpx2.HTTPError as error:
            logger.error("The provider of single sign-on failed: %r", error)
            raise Unavailable(
                f"Signing in with {name} is not possible just now. Try again later, or use a password."
            ) from None
        # Authlib raises the last two for a discovery document that is no JSON, or lacks an address.
        except (AuthlibBaseError, JoseError, ValueError, RuntimeError) as error:
            logger.error("The answer of the provider of single sign-on was not accepted: %r", error)
            raise Forbidden(
                f"The sign-in with {name} could not be verified. Try again. The server's log has the cause."
            ) from None


def _derived(secret: str, purpose: str) -> str:
    return hmac.new(secret.encode(), purpose.encode(), "sha256").hexdigest()


def _name_in(claims: Mapping[str, object]) -> str:
    return next(filter(None, (clean(str(claims.get(claim) or "")) for claim in NAME_CLAIMS)), "")
