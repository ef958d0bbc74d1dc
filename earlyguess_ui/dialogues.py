"""Conversations for the Conversation view to play. All are model-written and model-labelled."""

from typing import NamedTuple


class Dialogue(NamedTuple):
    title: str
    speakers: str
    turns: tuple[str, ...]


_SWISS = Dialogue(
    "Plans for the evening",
    "Bern, Zurich, then Bern again",
    (
        "Mir hei geschter viu z lang uf e Bus müesse warte, u itz bini gäng no müed. "
        "Wei mer hüt am Abe glych öppis ga ässe, oder geisch du lieber hei?",
        "Ich han das nöd gwüsst, das isch ja mega müehsam. Ich chan hüt nöd so lang bliibe, "
        "aber mer chönd ja zäme öppis go trinke, ich han nüt anders vor.",
        "Ja das geit scho, i ha o nid so viu Zyt. I chume de am sächsi a Bahnhof, "
        "u när luege mer, wo mer häre wei, das isch mir äuä glych.",
    ),
)
_ARABIC = Dialogue(
    "Three friends in Arabic",
    "Egyptian, Levantine, then Maghrebi",
    (
        "أنا مش عارف إيه اللي بيحصل ده بس عايز أروح دلوقتي عشان عندي شغل بكرة بدري "
        "ومش هقدر أستنى أكتر من كده",
        "شو بدك نعمل هلق يا زلمة والله ما بعرف ليش هيك صار بس أنا كمان كتير تعبان "
        "وبدي روح عالبيت هلأ",
        "واش كاين شي حاجة زوينة نديروها اليوم حيت مليت بزاف وما بغيتش نمشي للدار دابا "
        "غادي نبقى هنا شوية",
    ),
)
_SPANISH = Dialogue(
    "After work, in Spanish",
    "Argentina, Spain, then Mexico",
    (
        "Che, ¿vos tenés ganas de venir acá después del laburo? Si querés te paso a buscar, "
        "pero avisame, dale, que vos siempre llegás tarde.",
        "Vale, tío, ¿habéis cogido ya el coche o vais andando? Si os apetece, venid a mi piso, "
        "que vosotros no lo habéis visto y mola mucho.",
        "Órale, güey, ahorita te platico, nomás déjame estacionar el carro. No manches, "
        "qué padre, ándale pues, ahorita llego con mis cuates.",
    ),
)
_ENGLISH = Dialogue(
    "Across the Atlantic",
    "British, then American",
    (
        "My mum realised we had run out of petrol on the motorway, so our neighbour towed us "
        "to the town centre behind his favourite lorry.",
        "My mom would have gotten gas before she realized it, and parked her gray truck "
        "by the sidewalk in our favorite neighborhood.",
    ),
)
_MIXED = Dialogue(
    "Four languages at one table",
    "Bern, British, Argentina, then Egyptian",
    tuple(each.turns[0] for each in (_SWISS, _ENGLISH, _SPANISH, _ARABIC)),
)
DIALOGUES = {
    "any": [_SWISS, _ARABIC, _SPANISH, _MIXED],
    "swiss": [_SWISS],
    "arabic": [_ARABIC],
    "spanish": [_SPANISH],
    "en": [_ENGLISH],
    "gdi": [_SWISS],
}
