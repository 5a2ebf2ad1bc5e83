"""Form fields in Unfold's dress. What a value may be is left to the actions' input types."""

from typing import Any

from django import forms
from unfold import widgets

from tenants import limits


def line(*, max_length: int = limits.NAME_CHARACTERS, **options: Any) -> forms.CharField:
    widget = widgets.UnfoldAdminTextInputWidget({"autocomplete": "off"})
    return forms.CharField(max_length=max_length, widget=widget, **options)


def user_id(**options: Any) -> forms.CharField:
    # The caller's own string, in which spaces count.
    return line(
        max_length=limits.IDENTIFIER_CHARACTERS,
        required=False,
        strip=False,
        empty_value=None,
        **options,
    )


def switch(**options: Any) -> forms.BooleanField:
    return forms.BooleanField(required=False, widget=widgets.UnfoldBooleanSwitchWidget, **options)


def moment(**options: Any) -> forms.CharField:
    """A time with no zone, as text, which an action reads in the tenant's zone."""
    widget = widgets.UnfoldAdminTextInputWidget({"type": "datetime-local"})
    return forms.CharField(required=False, empty_value=None, widget=widget, **options)


def checklist(**options: Any) -> "forms.ModelMultipleChoiceField[Any]":
    """It has no rows until its form gives it some from `access`."""
    widget = widgets.UnfoldAdminCheckboxSelectMultipleWidget
    return forms.ModelMultipleChoiceField(None, required=False, widget=widget, **options)


def offer(field: forms.Field, choices: Any) -> None:
    """Give a field of one form its choices: pairs, or a queryset for a field of rows."""
    if isinstance(field, forms.ModelChoiceField):
        field.queryset = choices
    elif isinstance(field, forms.ChoiceField):
        field.choices = choices
    else:
        raise TypeError(f"A {type(field).__name__} has no choices.")


class Paragraphs(forms.CharField):
    """Text that counts as changed only if it was, though browsers rewrite its line ends."""

    def __init__(self, *, rows: int, **options: Any) -> None:
        widget = widgets.UnfoldAdminTextareaWidget({"rows": rows, "dir": "auto"})
        # Unfold's own template loses a line break at the start of the text.
        widget.template_name = forms.Textarea.template_name
        super().__init__(strip=False, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n").replace("\r", "\n")

    def has_changed(self, initial: Any, data: Any) -> bool:
        return self.to_python(initial) != self.to_python(data)
