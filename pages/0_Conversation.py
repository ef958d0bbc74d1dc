"""A transcript, coloured by dialect, with each change marked where it was noticed."""

from earlyguess_ui.conversation import conversation
from earlyguess_ui.layout import note, page
from earlyguess_ui.live import PRIVACY
from earlyguess_ui.picker import offer_the_papers, pick_guesser

with page("Conversation", "Who is speaking now?"):
    conversation(pick_guesser())
    note(
        "A block is a turn as it looks once every word is known. A flag marks the word at which "
        "the guesser noticed a change as the words arrived, and the underline is its answer at the "
        "time. It follows dialects, not voices: two speakers of one dialect make one turn."
    )
    offer_the_papers()
    note(f"{PRIVACY} The examples are model-written.")
