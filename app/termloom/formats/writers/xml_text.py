"""Leave out the texts that no XML file can hold."""

import re
from dataclasses import replace

from termloom.formats.omissions import Omissions
from termloom.formats.writers.fitting import with_fields
from termloom.formats.writers.records import ExportedConcept, ExportedTarget

NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_REASON = "they hold a character that XML forbids, such as U+FFFF"


def fit(record: ExportedConcept, omissions: Omissions) -> ExportedConcept | None:
    texts = [record.id or "", record.definition or "", *record.sources, *record.targets, *record.parents]
    texts += [each.text for each in record.near_matches + record.forbidden_sources + record.forbidden_targets]
    texts += [text for fields in record.all_fields() for field in fields for text in field]
    if not NOT_XML.search("".join(texts + record.target_definitions)):
        return record

    def allowed(what: str, text: str | None) -> str | None:
        if text and NOT_XML.search(text):
            omissions.add(what, 1, _REASON)
            return None
        return text

    def terms(what: str, found: list[ExportedTarget]) -> list[ExportedTarget]:
        return [each for each in found if allowed(what, record.source + each.text)]

    fitted = replace(
        with_fields(
            record, lambda fields: tuple(each for each in fields if allowed("Fields", "".join(each)))
        ),
        id=allowed("Ids", record.id),
        synonyms=[text for text in record.synonyms if allowed("Source synonyms", text)],
        definition=allowed("Source definitions", record.definition),
        parents=[name for name in record.parents if allowed("Links to parents", name)],
    )
    fitted = replace(
        fitted,
        translations=[
            replace(each, definition=allowed("Target definitions", each.definition))
            for each in terms("Pairs", fitted.translations)
        ],
        near_matches=terms("Near matches", fitted.near_matches),
        forbidden_sources=terms("Forbidden terms", fitted.forbidden_sources),
        forbidden_targets=terms("Forbidden terms", fitted.forbidden_targets),
    )
    if not NOT_XML.search(record.source):
        return fitted
    omissions.add("Open terms", not record.translations, _REASON)
    return None
