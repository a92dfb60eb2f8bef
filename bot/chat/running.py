"""Running one handler: all that it writes, or else one clear message and nothing written."""

from dataclasses import dataclass, replace

from markupsafe import Markup

from bot.chat import commands, message_log, questions
from bot.chat.announcing import announce
from bot.chat.contexts import Exchange, Turn
from bot.chat.incoming import Said
from bot.chat.interruptions import DeadButton, Prompt, Question, Rejected
from bot.chat.routes import Route, routes
from bot.chat.views import general
from bot.chat.views.ambiguities import question_for
from bot.delivery.outbound.cards import NO_GROUP, Subject
from bot.delivery.outbound.mail import Draw, Posted
from bot.language.text.ambiguities import Ambiguous
from bot.refusals import explain
from domain.core.model.groups import Group
from domain.core.model.members import Roster
from domain.core.model.refusals import Refusal
from domain.core.service.transaction import Work


@dataclass(frozen=True, slots=True)
class _Checkpoint:
    """All that a handler can change, as it was before. One handler may run another."""

    name: str
    posted: list[Posted]
    redraws: dict[Subject, Draw]
    work: Work | None

    @classmethod
    async def of(cls, exchange: Exchange) -> "_Checkpoint":
        name = f"handler_{exchange.depth}"
        await exchange.connection.exec_driver_sql(f"SAVEPOINT {name}")
        work = exchange.work if isinstance(exchange, Turn) else None
        mail = exchange.mail
        return cls(
            name, [*mail.posted], {**mail.redraws}, work and replace(work, events=[*work.events])
        )

    async def restore(self, exchange: Exchange) -> None:
        await exchange.connection.exec_driver_sql(f"ROLLBACK TO {self.name}")
        exchange.mail.posted, exchange.mail.redraws = self.posted, self.redraws
        if isinstance(exchange, Turn) and self.work:
            exchange.work.group, exchange.work.events = self.work.group, self.work.events


def route_for(said: Said, *, in_group: bool) -> Route | None:
    table = routes.in_group if in_group else routes.in_private
    return (said.is_edit and table.get(f"edit {said.route}")) or table.get(said.route)


async def run(exchange: Exchange) -> bool:
    """Run the handler for what was said. False if it was refused."""
    turn = exchange if isinstance(exchange, Turn) else None
    route = route_for(exchange.said, in_group=turn is not None)
    arguments = route.arguments(exchange.said.arguments) if route else None
    if route is None or arguments is None:
        _refuse(exchange, general.button_is_dead(exchange.words))
        return False

    checkpoint = await _Checkpoint.of(exchange)
    stop: Exception | None = None
    try:
        await route.handle(exchange, *arguments)
    except DeadButton:
        stop = Rejected(general.button_is_dead(exchange.words))
    except (Refusal, Rejected, Question, Ambiguous, Prompt) as interruption:
        stop = interruption
    # Worded first, since it may name someone whom the rollback forgets.
    refusal = _wording(exchange, stop) if isinstance(stop, Refusal | Rejected) else None

    if stop and not (isinstance(stop, Refusal) and stop.stored):
        await checkpoint.restore(exchange)
    is_done = not (stop or exchange.is_deferred)
    if is_done and commands.cannot_run_again(exchange.said):
        await message_log.record_effect(exchange.connection, exchange.said)
    if turn:
        events = [*turn.work.events]
        await announce(turn)
        for observe in routes.observers if is_done else ():
            await observe(turn, events, turn.mail.posted[len(checkpoint.posted) :])

    match stop:
        case Question():
            await questions.ask(exchange, stop)
        case Ambiguous():
            await questions.ask(exchange, Question(stop.key, *question_for(exchange.words, stop)))
        case Prompt():
            await questions.prompt(exchange, stop)
    is_repeat = isinstance(stop, Refusal) and stop.replayed and not exchange.tapped_message_id
    if refusal and not is_repeat:
        _refuse(exchange, refusal)
    return refusal is None


async def run_again(exchange: Exchange, said: Said) -> bool:
    """Run something that was said earlier, inside this exchange and with its mail."""
    if said.route.startswith("/"):
        # Those of the reply or button that led to the command.
        said = replace(said, arguments=())
    speaker, depth = said.speaker or exchange.speaker, exchange.depth + 1
    inner = replace(exchange, said=said, speaker=speaker, depth=depth, is_deferred=False)
    exchange.is_deferred = True
    went_through = await run(inner)
    exchange.toast, exchange.pop_up = inner.toast, inner.pop_up
    return went_through


def _wording(exchange: Exchange, stop: Refusal | Rejected) -> Markup:
    if isinstance(stop, Rejected):
        return stop.text
    group = exchange.group if isinstance(exchange, Turn) else Group(NO_GROUP, Roster())
    return explain(exchange.words, stop, group)


def _refuse(exchange: Exchange, reason: Markup) -> None:
    if exchange.tapped_message_id is None:
        exchange.reply(reason)
    else:
        exchange.toast, exchange.pop_up = reason, True
