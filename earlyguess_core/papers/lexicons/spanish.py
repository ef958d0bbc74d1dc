"""The lexicon of ``spanish``: its list, and the verb forms of "vos" and "vosotros"."""

from wordfreq import top_n_list

from . import Weighted, read

_WEIGHT = 1.0
_LOOKALIKES = {"estás", "tomás", "bebés", "mamás", "dieciséis", "veintiséis"}


def _of_vos(words: set[str]) -> set[str]:
    """Word lists have few of these, so they are made from whatever has a gerund.

    >>> _of_vos({"hablar", "hablando", "lugar"})
    {'hablás'}
    """
    return {
        verb[:-2] + ending
        for verb in words
        for infinitive, gerund, ending in (("ar", "ando", "ás"), ("er", "iendo", "és"))
        if len(verb) > 3 and verb.endswith(infinitive) and verb[:-2] + gerund in words
    }


def with_verbs() -> Weighted:
    lexicon, words = read("spanish"), set(top_n_list("es", 100_000))
    of_vosotros = {word for word in words if word.endswith(("áis", "éis", "steis"))}
    for label, forms in (("AR", _of_vos(words)), ("ES", of_vosotros)):
        lexicon[label] |= dict.fromkeys(sorted(forms - _LOOKALIKES), _WEIGHT)
    return lexicon
