"""Sentences for the live page to play. All are model-written and model-labelled."""

from typing import NamedTuple


class Example(NamedTuple):
    label: str
    text: str
    gloss: str


_ARABIC = {
    "EGY": (
        "أنا مش عارف إيه اللي بيحصل ده بس عايز أروح دلوقتي",
        "I don't know what's going on, but I want to go home now",
    ),
    "GLF": (
        "والله ما أدري وش السالفة بس أبغى أروح البيت الحين",
        "Honestly I don't know what the story is, but I want to go home now",
    ),
    "LEV": (
        "شو بدك نعمل هلق يا زلمة والله ما بعرف ليش هيك صار",
        "What do you want us to do now, man? I really don't know why this happened",
    ),
    "MSA": (
        "أعلنت الوزارة أن الدراسة سوف تبدأ في الأسبوع المقبل",
        "The ministry announced that classes will begin next week",
    ),
}
EXAMPLES: dict[str, list[Example]] = {
    "swiss": [
        Example(
            "BE",
            "Mir hei geschter viu z lang uf e Bus müesse warte, itz bini müed",
            "Yesterday we had to wait far too long for the bus, and now I'm tired",
        ),
        Example(
            "ZH",
            "Ich han das nöd gwüsst, aber chan mer öpper säge wo mer hüt ane gönd",
            "I didn't know that, but can someone tell me where we're going today?",
        ),
        Example(
            "BS",
            "Y ha das nit gwüsst, aber sälle Kolleg het mr geschter alles verzellt, jo wirgglig",
            "I didn't know that, but that friend told me everything yesterday, really",
        ),
        Example(
            "LU",
            "Mier hend hüt de ganz Tag gschaffet ond jetzt esch es rüüdig schön dosse",
            "We worked all day today, and now it's really lovely outside",
        ),
        Example(
            "AG",
            "Das esch jo ned so schlemm, mer gönd eifach morn go luege wies usgseht",
            "That's not so bad, we'll just go and see tomorrow how it looks",
        ),
        Example(
            "SG",
            "I ha da nöd gwüsst, aber etz hani kei Luscht meh zum usegoh",
            "I didn't know that, but now I don't feel like going out any more",
        ),
        Example(
            "GR",
            "I han das nit gwüsst, aber miar könnd morn zemma go luaga",
            "I didn't know that, but we can go and look together tomorrow",
        ),
    ],
    "arabic": [
        *(Example(name, *both) for name, both in _ARABIC.items()),
        Example(
            "MAG",
            "واش كاين شي حاجة زوينة نديروها اليوم حيت مليت بزاف",
            "Is there something nice we can do today? I'm very bored",
        ),
    ],
    "spanish": [
        Example(
            "AR",
            "Che, ¿vos tenés ganas de venir acá después del laburo?",
            "Hey, do you feel like coming here after work?",
        ),
        Example(
            "ES",
            "Vale, tío, ¿habéis cogido ya el coche o vais andando?",
            "OK, mate, have you taken the car yet or are you walking?",
        ),
        Example(
            "MX",
            "Órale, güey, ahorita te platico, nomás déjame estacionar el carro",
            "All right, man, I'll tell you in a moment, just let me park the car",
        ),
    ],
    "en": [
        Example(
            "EN-GB",
            "The council has apologised to neighbours after a lorry blocked the town centre",
            "British: apologised, neighbours, lorry, centre",
        ),
        Example(
            "EN-US",
            "My mom parked her truck by the sidewalk in our favorite neighborhood",
            "American: mom, sidewalk, favorite, neighborhood",
        ),
        Example(
            "EN-GB",
            "My mum realised we had run out of petrol on the motorway",
            "British: mum, realised, petrol, motorway",
        ),
        Example(
            "EN-US",
            "I have gotten used to the gray color of my apartment",
            "American: gotten, gray, color, apartment",
        ),
    ],
    "gdi": [
        Example(
            "BE",
            "Mir hei geschter viu z lang uf e Zug müesse warte",
            "Yesterday we had to wait far too long for the train",
        ),
        Example(
            "ZH",
            "Ich han das nöd gwüsst, aber dänn hät sie mir alles verzellt",
            "I didn't know that, but then she told me everything",
        ),
        Example(
            "BS",
            "Dr Grossvatter isch jedes Johr zu uns an d Fasnacht ko",
            "Every year Grandfather came to us for the carnival",
        ),
        Example(
            "LU",
            "Mer hend höt de ganz Tag gschaffet ond send jetzt müed",
            "We worked all day today and now we are tired",
        ),
    ],
    "aoc": [
        Example(name if name == "MSA" else f"DIAL_{name}", *both) for name, both in _ARABIC.items()
    ],
    "adi": [
        Example("EGY", *_ARABIC["EGY"]),
        Example(
            "LAV",
            "هلأ نحنا بدنا نحكي عن هيدا الموضوع لأنه كتير مهم",
            "Now we want to talk about this subject, because it is very important",
        ),
        Example(
            "NOR",
            "هاد المشكل ديال الخدمة كاين بزاف في المغرب دابا",
            "This problem with work is very common in Morocco now",
        ),
        Example(
            "MSA",
            "وقالت مصادر للجزيرة إن مجلس الأمن سوف يعقد جلسة اليوم",
            "Sources told Al Jazeera that the Security Council will meet today",
        ),
    ],
    "ili": [
        Example(
            "HIN",
            "मैं कल अपने दोस्तों के साथ बाज़ार जा रहा हूँ",
            "I am going to the market with my friends tomorrow",
        ),
        Example(
            "BHO",
            "हमनी के आजु बाजार जाए के बा बाकिर पानी बरसत बा",
            "We have to go to the market today, but it is raining",
        ),
        Example(
            "MAG",
            "हम तोरा से कहलिअइ हल कि ऊ आज घर नयँ अइतइ",
            "I told you that he would not come home today",
        ),
        Example(
            "BRA",
            "बिनकूँ ब्रज की कविता सुनिबे कौ भौत चाव हो",
            "They were very fond of listening to Braj poetry",
        ),
        Example(
            "AWA",
            "उइ कहिन कि हमका आजु गाँव जाय का है",
            "He said that he has to go to the village today",
        ),
    ],
    "dsl": [
        Example(
            "pt-BR",
            "A equipe pegou o ônibus e está treinando em São Paulo",
            "The team took the bus and is training in São Paulo",
        ),
        Example(
            "pt-PT",
            "A equipa apanhou o autocarro e está a treinar em Lisboa",
            "The team took the bus and is training in Lisbon",
        ),
        Example(
            "hr",
            "Tijekom prošlog tjedna tisuće ljudi putovalo je vlakom u Zagreb",
            "Last week thousands of people travelled to Zagreb by train",
        ),
        Example(
            "sk",
            "Budúci týždeň pôjdeme vlakom do hôr, ak bude pekné počasie",
            "Next week we will take the train to the mountains if the weather is fine",
        ),
    ],
}
_FOR_ANY = {
    "swiss": "BE",
    "arabic": "LEV",
    "spanish": "AR",
    "en": "EN-GB",
    "ili": "BHO",
    "dsl": "pt-BR",
}
EXAMPLES["any"] = [
    next(each for each in EXAMPLES[family] if each.label == label)._replace(
        label=f"{family}/{label}"
    )
    for family, label in _FOR_ANY.items()
]
