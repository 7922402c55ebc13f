"""Make a command's flags from the declared settings."""

import inspect
from collections.abc import Callable, Iterable
from typing import Annotated, Any, TypeVar

import typer

from termloom.project_settings import Setting
from termloom_models.method import METHODS, WORD_SPACES

METHOD_HELP = f"{', '.join(METHODS)}; or any of {', '.join(WORD_SPACES)}, alone or joined by +."

Command = TypeVar("Command", bound=Callable[..., None])


def with_flags(settings: Iterable[Setting], *, defaults: bool = True) -> Callable[[Command], Command]:
    """Give a command a flag for each setting, in place of its last parameter, which is `**values`.

    Without `defaults`, a flag that is left out arrives as None.
    """

    def add_flags(command: Command) -> Command:
        signature = inspect.signature(command)
        *own, _values = signature.parameters.values()
        flags = [_flag(setting, setting.default if defaults else None) for setting in settings]
        vars(command)["__signature__"] = signature.replace(parameters=[*own, *flags])
        return command

    return add_flags


def _flag(setting: Setting, default: Any) -> inspect.Parameter:
    option = typer.Option(
        help=_help(setting), rich_help_panel=setting.section.capitalize(), show_default=bool(default)
    )
    annotation = Annotated[type(setting.default) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _help(setting: Setting) -> str:
    if setting.name == "method":
        return METHOD_HELP
    sentences = [f"For {', '.join(setting.methods)}." if setting.methods else "", setting.help]
    if not setting.methods and not isinstance(setting.default, bool):
        sentences[0] = f"{setting.title}."
    if setting.choices and type(setting.default) is str:
        sentences.append(f"One of: {', '.join(filter(None, setting.choices))}.")
    if setting.default == "":
        sentences.append("'' unsets it.")
    return " ".join(sentences).strip()
