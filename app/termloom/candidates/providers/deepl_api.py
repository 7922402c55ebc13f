"""DeepL, through its official client."""

from collections.abc import Sequence

import deepl
import langcodes

from termloom.candidates.providers import provider
from termloom.candidates.providers.provider import Replies, Reply, TermQuestion
from termloom.settings import Settings


class DeepLProvider:
    # DeepL's own limit.
    terms_per_request = 50

    def __init__(self, settings: Settings, languages: tuple[str, str]) -> None:
        self._source, self._target = source_code(languages[0]), target_code(languages[1])
        # The client takes these two only for the whole process.
        deepl.http_client.max_network_retries = 0
        deepl.http_client.min_connection_timeout = settings.engine_timeout_seconds
        self._client = deepl.DeepLClient(
            settings.deepl_key.get_secret_value(), server_url=settings.deepl_url, send_platform_info=False
        )

    def highest_cost(self, questions: Sequence[TermQuestion]) -> int:
        return sum(len(question.term) for question in questions)

    def ask(self, questions: Sequence[TermQuestion]) -> Replies:
        try:
            results = self._client.translate_text(
                [question.term for question in questions],
                source_lang=self._source,
                target_lang=self._target,
                split_sentences=deepl.SplitSentences.OFF,
                preserve_formatting=True,
            )
        except deepl.QuotaExceededException:
            raise provider.out_of_credit() from None
        except deepl.ConnectionException as error:
            # The client has one class for all of them. These are urllib3's words for a failure to connect.
            never_sent = "Max retries exceeded" in str(error)
            raise (provider.unreachable() if never_sent else provider.unanswered()) from None
        except deepl.DeepLException as error:
            raise provider.failed_with(error.http_status_code or 400, str(error)) from None
        except (AttributeError, TypeError, ValueError):
            # The client takes the shape of an answer for granted.
            raise provider.unreadable() from None
        assert isinstance(results, list)
        if len(results) != len(questions) or not all(isinstance(each.text, str) for each in results):
            raise provider.unreadable()
        return Replies(
            [Reply(each.text) for each in results], sum(each.billed_characters for each in results)
        )

    def close(self) -> None:
        self._client.close()  # type: ignore[no-untyped-call]


def source_code(tag: str) -> str:
    language = langcodes.get(tag).language or tag
    return {"no": "NB", "cmn": "ZH"}.get(language, language.upper())


def target_code(tag: str) -> str:
    """For a few languages DeepL has variants, and wants to be told which."""
    code, region = source_code(tag), langcodes.get(tag).territory
    if code == "EN":
        return "EN-US" if region in (None, "US") else "EN-GB"
    if code == "PT":
        return "PT-BR" if region == "BR" else "PT-PT"
    if code == "ZH":
        return "ZH-HANT" if langcodes.get(tag).maximize().script == "Hant" else "ZH-HANS"
    return "ES-419" if (code, region) == ("ES", "419") else code
