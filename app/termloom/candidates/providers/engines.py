"""The outside engines, as this installation has them set up. No client is imported until one is asked."""

from dataclasses import dataclass
from importlib.util import find_spec
from pkgutil import resolve_name
from urllib.parse import urlsplit

from termloom.candidates.providers.provider import Provider
from termloom.errors import NotFound
from termloom.settings import LOOPBACK_HOSTS, Settings

EXAMPLES_SENT = 8
SEEDS_ASKED = 200
TITLES = {"chat": "Chat model", "deepl": "DeepL"}
# Those that get more than the term.
TAKE_CONTEXT = {"chat"}
# A local server takes any key, such as "none", and that is no secret.
SHORTEST_SECRET = 8


@dataclass(frozen=True)
class OutsideEngine:
    """Attributes:
    name: In commands, over REST, and as the producer of its drafts.
    unit: What it bills.
    highest_budget: The most that a manager may let one project spend.
    package: Its official client.
    """

    settings: Settings
    name: str
    unit: str
    url: str
    model: str
    highest_budget: int
    package: str
    provider_class: str

    @property
    def title(self) -> str:
        return TITLES[self.name]

    @property
    def address(self) -> str:
        return urlsplit(self.url).netloc

    @property
    def lack(self) -> str | None:
        """What a site admin has yet to do before it can be switched on."""
        if not self.url:
            return f"A site admin has not set it up. It needs TERMLOOM_{self.name.upper()}_URL and a key."
        if not find_spec(self.package):
            return "Its client is not installed. A site admin must install the extra “engines”."
        return None

    @property
    def notice(self) -> str:
        """What a manager is told before switching it on."""
        context = (
            f"Each goes with its definition and up to {EXAMPLES_SENT} similar approved pairs."
            if self.name in TAKE_CONTEXT
            else "No definition or translation is sent."
        )
        url = urlsplit(self.url)
        in_the_clear = url.scheme == "http" and url.hostname not in LOOPBACK_HOSTS
        return (
            f"Termloom sends this project’s untranslated terms to {self.address}"
            f"{f' (model {self.model})' if self.model else ''}{', unencrypted' * in_the_clear}, "
            f"and up to {SEEDS_ASKED} translated ones, to measure how good the engine is. {context} "
            "Comments, people’s names and answers that are not approved are never sent."
        )

    def connect(self, languages: tuple[str, str]) -> Provider:
        provider: Provider = resolve_name(f"{__package__}.{self.provider_class}")(self.settings, languages)
        return provider

    def without_keys(self, text: str) -> str:
        """For whatever an engine says, before it is stored."""
        for key in self.settings.chat_key.get_secret_value(), self.settings.deepl_key.get_secret_value():
            if len(key) >= SHORTEST_SECRET:
                text = text.replace(key, "[key]")
        return text


def every(settings: Settings) -> list[OutsideEngine]:
    return [
        OutsideEngine(
            settings,
            name="chat",
            unit="token",
            url=settings.chat_url,
            model=settings.chat_model,
            highest_budget=settings.chat_budget,
            package="openai",
            provider_class="chat:ChatProvider",
        ),
        OutsideEngine(
            settings,
            name="deepl",
            unit="character",
            url=settings.deepl_url,
            model="",
            highest_budget=settings.deepl_budget,
            package="deepl",
            provider_class="deepl_api:DeepLProvider",
        ),
    ]


def named(settings: Settings, name: str) -> OutsideEngine:
    for engine in every(settings):
        if engine.name == name:
            return engine
    raise NotFound(f"There is no such engine. Choose from: {', '.join(TITLES)}.")
