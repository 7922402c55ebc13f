"""The words with which files mark a term. Case, accents, spaces and hyphens do not count."""

BANNED = """
deprecated superseded forbidden obsolete rejected prohibited notrecommended donotuse dontuse nonterm banned
retired inactive outdated withdrawn deleted archived archiveelement blacklisted blocked notallowed disallowed
notpermitted avoid toavoid discouraged incorrect wrong invalid obsoleted never neveruse replaced
blacklist blocklist denylist discontinued expired nolongerused nottobeused falsefriend
negativbenennung negativterm ungültig inaktiv ànepasutiliser inactif inactivo retirado
verboten veraltet abgelehnt gesperrt unzulässig nichtverwenden nichtempfohlen nichterlaubt vermeiden
interdit interdite déconseillé déconseillée obsolète désuet rejeté àéviter proscrit nepasutiliser périmé
prohibido prohibida obsoleto obsoleta desaconsejado rechazado norecomendado nousar endesuso
vietato proibito deprecato sconsigliato nonusare proibido rejeitado nãorecomendado nãousar
verboden verouderd afgekeurd afgeraden förbjuden avrådd föråldrad forbudt forældet foreldet frarådet
kielletty vanhentunut zabroniony zakazany przestarzały niezalecany odrzucony zakázaný zakázáno zastaralý
tiltott elavult interzis învechit yasak yasaklı απαγορευμένος dilarang
запрещён запрещено запрещённый устаревший устарел нерекомендуется неиспользовать заборонено застарілий
禁止 使用禁止 非推奨 廃止 禁用 弃用 已弃用 废弃 不推荐 금지 금지어 محظور
"""
DRAFT = """
draft fuzzy candidate proposed proposal suggested suggestion unconfirmed unverified unapproved notapproved
pending provisional tentative unprocessed provisionallyprocessed starterelement workingelement inprogress
underreview inreview needsreview needsediting toreview tobereviewed unreviewed notreviewed machinetranslated
entwurf vorschlag vorgeschlagen ungeprüft inbearbeitung inprüfung vorläufig nichtfreigegeben
brouillon proposé provisoire àvalider nonvalidé borrador propuesto pendiente bozza proposto
rascunho voorgesteld utkast förslag luonnos roboczy návrh taslak черновик предложен
下書き 未承認 暫定 草稿 待审核 초안
"""
# These make a draft only where a status is expected. In a note they mean other things.
DRAFT_AS_STATUS = "new neu nouveau nuevo broader narrower close"
PREFERRED = """
preferred recommended bevorzugt vorzugsbenennung vorzugsterm
empfohlen préféré privilégié recommandé preferido preferente
recomendado preferito raccomandato voorkeur voorkeursterm rekommenderad anbefalt suositettava preferowany
zalecany preferovaný предпочтительный рекомендуемый 推奨 優先 首选 推荐 권장
"""
ADMITTED = """
admitted allowed permitted acceptable synonym alternative variant nonpreferred notpreferred
erlaubt zugelassen zulässig admis autorisé toléré synonyme admitido permitido sinónimo ammesso consentito
toegestaan tillåten tillatt sallittu dopuszczalny povolený допустимый 許容 允许 허용
"""
# These say that a term is in use, and nothing of its rank.
CONFIRMED = """
approved official confirmed validated verified reviewed accepted final finalized finalised released published
translated untranslated nottranslated active current valid ok done complete completed checked inuse
always whitelist allowlist freigabe standard standardized standardised legal regulated
consolidatedelement importedelement exportedelement
freigegeben geprüft genehmigt gültig aktiv genormt approuvé validé actif aprobado validado activo vigente
approvato aprovado goedgekeurd godkänd godkjent godkendt hyväksytty zatwierdzony schválený onaylandı
утверждён утверждено одобрено 承認済み 承認 已批准 승인
"""
# A term with one of these is in use, and stays as it is in every language.
DO_NOT_TRANSLATE = """
donottranslate donttranslate nottobetranslated nichtübersetzen nepastraduire notraducir nontradurre
nãotraduzir nietvertalen
"""
# These say the same, but only as a status or a field's name: DNT is also a chemical.
UNTRANSLATABLE = "dnt untranslatable nontranslatable nottranslatable notranslate"
# What tools write where nobody has set a status.
UNSET = "none notset unset unspecified undefined na null"

# With Excel's words for TRUE and FALSE in each language.
YES = """
true yes y x 1 wahr ja vrai oui verdadero sí sì si vero sim verdadeiro waar tak ano да истина はい 是 ✓ ✔
✅ ○ sant sann sand tosi kyllä prawda pravda igaz igen doğru evet
"""
NO = """
false no n 0 falsch nein faux non falso não onwaar nee nej nei nie ne нет ложь いいえ 否
falskt usann falsk epätosi ei fałsz nepravda hamis nem yanlış hayır
"""

# The names of fields that hold a status, and of those that may hold one among other things.
STATUS_FIELDS = """
status statut estado estatus stato stav durum tila státusz статус κατάσταση 状態 状态 狀態 ステータス 상태
authorization acceptability approval lifecycle
"""
USAGE_FIELDS = "usage use state verwendung gebrauch uso bewertung"
MIXED_FIELDS = f"{USAGE_FIELDS} flag flags info"
# Beside a ban in a field's name, as in "Retired on" and "replaced_by": any value says that the ban holds.
DETAILS = "date on at in since by reason version"
