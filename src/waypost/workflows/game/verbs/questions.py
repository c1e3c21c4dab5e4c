"""The verbs of a single question."""

import click
from pydantic import ValidationError

from waypost.errors import Refusal
from waypost.store.format import decode, explain
from waypost.text import counted, quoted
from waypost.workflows.game import load_game, scoring
from waypost.workflows.game.models import HINTS, MOODS
from waypost.workflows.game.scoring import Answer
from waypost.workflows.game.script import script
from waypost.workflows.game.summary import scoreboard, standing
from waypost.workflows.verbs import TEXT, writing

_SHAPE = """Give it as '{"question": "…", "answer": "…", "tier": "correct"}', or use the flags."""


@click.command("add-question")
@click.argument("result", metavar="[JSON]", type=TEXT, required=False)
@click.option("--question", type=TEXT, help="The default is the open question.")
@click.option("--answer", type=TEXT, help="What the player said.")
@click.option("--tier", help="incorrect, partial, correct or deep.")
@click.option("--chapter", help="The default is the current one.")
@click.option("--commits", type=int, help="Instead of what the tier earns.")
@click.option("--topic", type=TEXT, help="For accuracy by topic. The default is the open question's.")
@click.option("--timestamp", help="ISO 8601. The default is now.")
@click.option("--id", type=TEXT, help="A second call with the same id changes nothing.")
def add_question(result: str | None, **flags: str | int | None) -> None:
    """Score a graded answer, given as JSON or as flags."""
    answer = _parse(result, {name: value for name, value in flags.items() if value is not None})
    with writing("game") as project:
        game, session = load_game(project), project.session
        mood = game.monster.current_mood
        scored = scoring.score(game, answer, project.now, session.wait if session else None)
        if scored is None:
            verdict = "That id was scored already"
        elif scored.tier == "incorrect":
            verdict = "Incorrect, and a life is lost"
        elif scored.revealed:
            verdict = "The answer was revealed, so it earns nothing"
        else:
            verdict = f"{scored.tier.capitalize()}, +{counted(scored.commits, 'commit')}"
        project.say(f"{verdict}. Score: {scoreboard(game)}. {standing(game)}")
        if MOODS.index(game.monster.current_mood) < MOODS.index(mood):
            project.say("It has regained some confidence, and may gloat a little.")
        elif game.monster.current_mood != mood:
            project.say(f"New mood: {script('voice')['moods'][game.monster.current_mood]['stance']}")


def _parse(text: str | None, flags: dict[str, str | int]) -> Answer:
    if text is None and not flags:
        raise click.UsageError(f"There is no answer to score. {_SHAPE}")
    given = decode("The answer", text.encode(), _SHAPE) if text else {}
    raw = given | flags if isinstance(given, dict) else given
    try:
        return Answer.model_validate(raw)
    except ValidationError as error:
        raise Refusal("\n".join(explain("Nothing was scored", raw, error))) from None


@click.command()
@click.argument("question", type=TEXT)
@click.option("--topic", type=TEXT, help="A word or two, such as database or routing.")
@click.option("--round", "round_name", type=TEXT, help="The chapter's round that it belongs to.")
def ask(question: str, topic: str | None, round_name: str | None) -> None:
    """Record the open question, so that a new session knows it."""
    with writing("game") as project:
        game = load_game(project)
        scoring.ask(game, question, topic and topic.strip().lower(), project.now)
        game.progress.current_game = round_name or game.progress.current_game
        project.say("The question is open.")


@click.command()
def hint() -> None:
    """Take the next hint for the open question."""
    with writing("game") as project:
        game = load_game(project)
        asked, paid = scoring.hint(game)
        level = HINTS[asked.hints - 1]
        price = f"-{counted(paid, 'commit')}" if paid else "free"
        project.say(f"Hint: {level} ({price}). Score: {scoreboard(game)}.")
        project.say(f"For the question {quoted(asked.question, 600)}: {script('rubric')['hints'][level]}")


@click.command()
def revive() -> None:
    """At 0 lives, trade commits for new ones."""
    with writing("game") as project:
        game = load_game(project)
        paid = scoring.revive(game)
        project.say(f"Revived for {counted(paid, 'commit')}. Score: {scoreboard(game)}.")
