"""An instruction never becomes a name, in any language."""

from dataclasses import replace

import pytest

from bot.language.commands.absences import read_absence
from bot.language.commands.guests import may_be_more_than_a_name, read_guest
from bot.language.commands.instructions import Verb
from bot.language.commands.teams import read_team
from bot.language.commands.trips import read_trip
from bot.language.commands.weights import read_weights
from bot.language.text.typed import Typed
from bot.language.text.unreadable import BadPeriod, UnknownPerson
from bot.language.text.vocabulary import languages, table
from domain.core.model.members import Member
from tests.language.group import group

JO = Member(5, "Jo")


def cases(text):
    """A line is what is typed, `->` and its reading. `es:` before it sets the language."""
    rows = []
    for line in text.strip().splitlines():
        typed, reading = (part.strip() for part in line.split("->"))
        language, _, rest = typed.partition(": ")
        rows.append(
            (language, rest, reading) if language in languages() else ("en", typed, reading)
        )
    return pytest.mark.parametrize(("language", "text", "expected"), rows)


def words(*parts):
    return " ".join(str(part) for part in parts if part)


def first_name(person):
    return person.name.split()[0]


def selected(selection):
    lists = {"": selection.only, "+": selection.added, "-": selection.removed}
    named = (sign + first_name(each) for sign, people in lists.items() for each in people)
    return words(selection.everyone and "all", *named)


@cases("""
    status -> SHOW
    how much did we spend? -> SHOW
    Prague total -> SHOW prague
    end the trip, please -> END
    Prague is over -> END prague
    we're back! -> END
    undo -> UNDO
    rename Prague to Praha -> RENAME Praha
    currency USD -> CHANGE USD
    change to USD -> CHANGE USD
    add dev -> CHANGE +Dev
    with dev -> CHANGE +Dev
    @dev -> CHANGE +Dev
    Dev -> CREATE Dev ?
    stauts -> CREATE stauts ?
    rome -> CREATE rome
    +ben -cleo -> CHANGE +Ben -Cleo
    ben and cleo stay home -> CHANGE -Ben -Cleo
    I'm not coming -> CHANGE -Ana
    only me and ben -> CHANGE Ana Ben
    Rome CZK except @dev -> CREATE Rome CZK -Dev
    Rome without Dev CZK -> CREATE Rome CZK -Dev
    Rome, EUR, all but Dev -> CREATE Rome EUR all -Dev
    Rome with ben & cleo -> CREATE Rome Ana Ben Cleo
    Rome @ben @cleo -> CREATE Rome Ana Ben Cleo
    Rome for drinkers -> CREATE Rome Ben Dev
    new trip to Rome in euros -> CREATE Rome EUR
    start Rome -> CREATE Rome
    new york USD -> CREATE new york USD
    New Forest -> CREATE New Forest
    End of term -> CREATE End of term
    Visiting Ben -> CREATE Visiting Ben
    Skiing with friends -> CREATE Skiing with friends
    Total eclipse -> CREATE Total eclipse ?
    end Prag -> CREATE end Prag ?
    Rome 3-7 july -> CREATE Rome 3-7 july ?
    Rome from tomorrow -> CREATE Rome from tomorrow ?
    600 beer -> CREATE 600 beer ?
    es: nuevo viaje a Roma sin dev -> CREATE Roma -Dev
    es: añade a dev -> CHANGE +Dev
    es: se acabó -> END
    ru: Рим EUR без Дева -> CREATE Рим EUR -Dev
    ru: Клео не едет -> CHANGE -Cleo
    ru: Новый год -> CREATE Новый год
    pt_BR: a cleo não vai -> CHANGE -Cleo
    pt_BR: nova viagem para Salvador com o ben -> CREATE Salvador Ana Ben
""")
def test_trip(language, text, expected):
    read = read_trip(Typed(text), group(language=language), ["Prague"])
    code = read.currency and read.currency.code
    doubt = read.is_doubtful and "?"
    assert words(read.verb.name, read.name, code, selected(read.travellers), doubt) == expected


def test_a_stranger_is_not_left_at_home_in_the_trips_name():
    with pytest.raises(UnknownPerson):
        read_trip(Typed("Paris except Bob"), group(), [])


@cases("""
    list -> SHOW
    drinkers + @ana -> CHANGE drinkers +Ana
    drinkers and cleo too -> CHANGE drinkers +Cleo
    drinkers +ana -ben -> CHANGE drinkers +Ana -Ben
    drinkers without dev -> CHANGE drinkers -Dev
    drinkers leave -> CHANGE drinkers -Ana
    join drinkers -> CHANGE drinkers +Ana
    add ana and cleo to drinkers -> CHANGE drinkers +Ana +Cleo
    remove @dev from the drinkers -> CHANGE drinkers -Dev
    drinkers @ana + @ben -> CHANGE drinkers Ana +Ben
    cooks - ben, cleo -> CHANGE cooks Ben Cleo
    add cooks ben cleo -> CHANGE cooks Ben Cleo
    cooks: everyone except ben -> CHANGE cooks all -Ben
    delete drinkers -> REMOVE drinkers
    drinkers delete -> REMOVE drinkers
    rename drinkers to boozers -> RENAME drinkers boozers
    es: drinkers todos menos ana -> CHANGE drinkers all -Ana
    es: quita a ben de drinkers -> CHANGE drinkers -Ben
    ru: добавь Клео в drinkers -> CHANGE drinkers +Cleo
    pt_BR: apagar drinkers -> REMOVE drinkers
""")
def test_team(language, text, expected):
    read = read_team(Typed(text), group(language=language))
    assert words(read.verb.name, read.name, selected(read.people), read.new_name) == expected


def test_a_team_that_is_called_like_an_instruction_keeps_working():
    read = read_team(Typed("people + ben"), group(teams={"people": (1,)}))
    assert (read.name, selected(read.people)) == ("people", "+Ben")


@cases("""
    list -> SHOW
    remove Jo -> REMOVE Jo
    -Jo -> REMOVE Jo
    Jo left -> REMOVE Jo
    add Hal and Ida please -> ADD Hal and Ida
    Ben B. -> ADD Ben B.
    rename Jo to Joanna -> RENAME Jo Joanna
    Jo is @ben -> MERGE Jo @ben
    Jo @ben -> MERGE Jo @ben
    merge Jo with Ben -> MERGE Jo Ben
    es: quitar a Jo -> REMOVE Jo
    ru: удали Jo -> REMOVE Jo
    pt_BR: Jo é a @cleo -> MERGE Jo @cleo
""")
def test_guest(language, text, expected):
    read = read_guest(Typed(text), group(JO, language=language))
    assert words(read.verb.name, read.guests.text, read.other.text) == expected


def test_a_guests_name_that_may_say_more_is_asked_about():
    names = ["Maria de la Cruz", "Ben's mum", "jo smith", "Will", "Ben B", "Tom 2"]
    doubtful = ["Max x2", "Max until sunday", "my friend Tom", "Max is leaving", "2 kids", "Link"]
    assert [n for n in names + doubtful if may_be_more_than_a_name(n, group(JO))] == doubtful


@pytest.mark.parametrize("language", languages())
def test_no_instruction_becomes_a_name_unasked(language):
    context, terms = group(language=language), table("terms", language)
    for phrase in (phrase for verb in Verb for phrase in terms[verb]):
        typed = Typed(phrase)
        if phrase[0].isalpha():
            trip = read_trip(typed, context, [])
            assert trip.is_doubtful or not trip.name, phrase
            guest = read_guest(typed, context)
            name = guest.guests.text if guest.verb is Verb.ADD else ""
            assert not name or may_be_more_than_a_name(name, context), phrase
            assert read_team(replace(typed, text=f"{phrase} @ben"), context).name is None, phrase


@cases("""
    @ben 2 -> Ben=2
    2 for ben and cleo -> Ben=2 Cleo=2
    ben x2, cleo 1.5 -> Ben=2 Cleo=3/2
    ben counts as two people -> Ben=2
    cleo half -> Cleo=1/2
    cleo 1/2 -> Cleo=1/2
    reset ben -> Ben=1
    me 60% -> Ana=3/5%
    me and ben 60/40 -> Ana=3/5% Ben=2/5%
    es: ben cuenta por dos -> Ben=2
    ru: Бен за двоих -> Ben=2
    pt_BR: a cleo paga metade -> Cleo=1/2
""")
def test_weight(language, text, expected):
    read = read_weights(Typed(text), group(language=language)).weights
    assert words(*(f"{p.name}={w.value}{'%' * w.is_percent}" for p, w in read.items())) == expected


@cases("""
    I'm away 3-24 aug -> MARK 08-03 08-24
    dev is off until sunday -> MARK Dev 07-10 07-12
    for 2 weeks -> MARK 07-10 07-23
    for one and a half weeks -> MARK 07-10 07-20
    3 days from 1 aug -> MARK 08-01 08-03
    ben this weekend -> MARK Ben 07-11 07-12
    off -> CLEAR
    clear @dev -> CLEAR Dev
    cancel 10-12 aug for ben -> CLEAR Ben 08-10 08-12
    ben is not away anymore -> RETURN Ben
    I'm back -> RETURN
    ben is back on 20 july -> RETURN Ben 07-20 07-20
    es: del 3 al 24 de agosto -> MARK 08-03 08-24
    es: he vuelto -> RETURN
    ru: меня не будет до 20 июля -> MARK 07-10 07-20
    pt_BR: no fim de semana -> MARK 07-11 07-12
    pt_BR: o ben está fora até 20 de julho -> MARK Ben 07-10 07-20
""")
def test_away(language, text, expected):
    read = read_absence(Typed(text), group(language=language))
    days = read.days and f"{read.days.first:%m-%d} {read.days.last:%m-%d}"
    assert words(read.change.name, *map(first_name, read.people), days) == expected


def test_off_before_days_clears_nothing():
    with pytest.raises(BadPeriod):
        read_absence(Typed("off 3-24 aug"), group())
