"""The URL is the view: after any choices, the link, a reload and Back each show the same."""

from random import Random

from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.serving import settled
from helpers import choose, follow

# What the controls say, the sentences, and what the charts were given.
_VIEW = """() => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  return JSON.stringify([
    location.pathname,
    all("[data-testid=stMain] input", (input) => [input.ariaLabel, input.value]),
    all("[role=radio][aria-checked=true], .eg-lead, .eg-note, .eg-figures", (e) => e.textContent),
    all("[data-testid=stAlert]", (alert) => alert.textContent),
    all(".js-plotly-plot", (chart) => chart.data?.map((series) => series.y)),
  ]);
}"""
_DRAWN = """() => !document.querySelector("[data-testid=stSkeleton], [data-stale=true]")
  && [...document.querySelectorAll("[data-testid=stPlotlyChart]")]
    .every((chart) => chart.querySelector(".js-plotly-plot")?.data)"""


def view_of(page):
    settled(page)
    before = None
    while (now := page.evaluate(_VIEW)) != before or not page.evaluate(_DRAWN):
        before = now
        page.wait_for_timeout(250)
    return now


def shows(page, view):
    try:
        page.wait_for_function(f"view => ({_VIEW})() === view", arg=view, polling=100)
    finally:
        assert page.evaluate(_VIEW) == view


def make_a_choice(page, random):
    """Moves any one control, and waits for the URL to follow."""
    before = page.url
    controls = page.locator(
        "[data-testid=stSelectbox] input, [data-testid=stSlider] input, "
        "[role=radio][aria-checked=false]"
    )
    control = random.choice(controls.all())
    if control.get_attribute("type") == "range":
        at_start = control.input_value() == control.get_attribute("min")
        control.press("ArrowRight" if at_start else "ArrowLeft")
    elif control.get_attribute("role") == "radio":
        control.click()
    else:
        control.click()
        page.get_by_role("option").first.wait_for()
        others = page.locator("[role=option]:not([aria-selected=true])").all()
        if not others:
            control.press("Escape")
            return make_a_choice(page, random)
        random.choice(others[:5]).click()
    expect(page).not_to_have_url(before)


def test_after_any_choices_a_link_a_reload_and_back_show_the_same(app, visit):
    random, page = Random(1), visit(f"{app.url}/Overview?scorer=rnn")
    steps = [(page.url, view_of(page))]
    for name in ("Rules", "Texts", "Calibration"):
        follow(page, name)
        steps.append((page.url, view_of(page)))
        for _ in range(3):
            make_a_choice(page, random)
            steps.append((page.url, view_of(page)))
            expect(page.get_by_test_id("stAlert")).to_have_count(0)
    link, view = random.choice(steps)
    shows(visit(link), view)
    for place, (link, view) in enumerate(reversed(steps[:-1])):
        page.go_back()
        if place == len(steps) // 2:
            page.reload()
        shows(page, view)
        assert page.url == link


def test_a_choice_drops_what_it_leaves_without_meaning_and_links_carry_the_run(app, visit):
    page = visit(f"{app.url}/Rules?scorer=rnn")
    choose(page, "Corpus", "AOC")
    expect(page).to_have_url(f"{app.url}/Rules?corpus=aoc")
    choose(page, "Corpus", "ILI")
    expect(page).to_have_url(f"{app.url}/Rules?corpus=ili")
    expect(page.get_by_role("combobox", name="Scorer")).to_have_value("N-grams (default)")
    follow(page, "Calibration")
    expect(page).to_have_url(f"{app.url}/Calibration?corpus=ili")


def test_an_unknown_value_gets_a_note_and_the_rest_is_shown(app, visit):
    page = visit(f"{app.url}/Calibration?corpus=ili&scorer=**x**&bins=20")
    expect(page.get_by_test_id("stAlert")).to_contain_text("scorer, “**x**”, is not on this page")
    expect(page.locator(".eg-lead")).to_contain_text("ILI")
    page.wait_for_function("document.querySelector('.js-plotly-plot')?.data?.[1].x.length > 10")


def test_folds_and_tabs_are_part_of_the_view(app, visit):
    page = visit(f"{app.url}/Overview?corpus=en")
    page.get_by_text("These scores as a table").click()
    expect(page.get_by_role("region", name="scorers")).to_be_visible()
    settled(page)
    follow(page, "Your data")
    page.get_by_role("tab", name="Open a saved").click()
    expect(page).to_have_url(f"{app.url}/Your_data?tab=open")
    page.go_back()
    expect(page.get_by_role("tab", selected=True)).to_have_text("Train a guesser")
    page.go_back()
    expect(page.get_by_role("region", name="scorers")).to_be_visible()
    page.go_back()
    expect(page.get_by_role("region", name="scorers")).to_have_count(0)


def holding_answers(page):
    """While ``held`` is a list, the server's messages wait in it."""
    page.add_init_script(
        """const listen = WebSocket.prototype.addEventListener;
        WebSocket.prototype.addEventListener = function (kind, heard) {
          const hold = (event) => window.held?.push(() => heard(event)) ?? heard(event);
          listen.call(this, kind, kind === "message" ? hold : heard);
        };"""
    )


def test_choices_made_on_an_old_screen_all_count(app, visit):
    page = visit(app.url, holding_answers)
    page.get_by_role("button", name="own guessers").click()
    page.evaluate("window.held = []")
    for choice in (
        page.get_by_role("menuitem", name="Written Arabic").click,
        lambda: page.get_by_role("slider", name="Read at least").press("ArrowRight"),
        page.get_by_text("Show the words that give").click,
    ):
        choice()
        page.wait_for_timeout(1000)  # for the server to finish, though the browser does not see it
    assert page.evaluate("held.length") and page.url == f"{app.url}/"
    page.evaluate("held.splice(0).forEach((deliver) => deliver()), window.held = null")
    expect(page).to_have_url(f"{app.url}/?family=aoc&min=2&markers=True")
    expect(page.get_by_role("radio", name="Written Arabic")).to_be_checked()


def test_a_choice_goes_along_though_its_page_is_left_before_it_is_drawn(app, visit):
    def without_the_url(socket):
        """As while a page is being drawn: the URL is the last thing that the server sends."""

        def pass_on(message):
            if not ForwardMsg.FromString(message).HasField("page_info_changed"):
                socket.send(message)

        socket.connect_to_server().on_message(pass_on)

    page = visit(
        f"{app.url}/Rules", lambda page: page.route_web_socket("**/stream", without_the_url)
    )
    choose(page, "Corpus", "ILI")
    expect(page.locator(".eg-lead")).to_contain_text("ILI")
    assert page.url == f"{app.url}/Rules"
    follow(page, "Calibration")
    expect(page).to_have_url(f"{app.url}/Calibration?corpus=ili")
    page.go_back()
    expect(page).to_have_url(f"{app.url}/Rules?corpus=ili")


def test_a_choice_sent_in_one_message_with_a_key_is_drawn(app, visit):
    page = visit(app.url)
    page.get_by_test_id("eg-input").fill("hoi")
    expect(page.get_by_test_id("eg-word")).to_have_count(1)
    page.get_by_test_id("eg-input").evaluate(
        """(input) => {
          input.value = "hoi du";
          input.dispatchEvent(new InputEvent("input"));
          [...document.querySelectorAll("[role=radio]")]
            .find((radio) => radio.textContent === "Spanish").click();
        }"""
    )
    expect(page).to_have_url(f"{app.url}/?family=spanish")
    expect(page.get_by_test_id("eg-input")).to_have_attribute("placeholder", "Type in Spanish…")
