"""The tenant's language model and embedder: which they are, and whether they answer."""

from collections.abc import Callable

from django import forms
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from unfold import widgets

from memories.actions import model_trials
from tenants import access
from tenants.actions import own_model
from tenants.admin import fields
from tenants.admin.display import code
from tenants.admin.forms import ConsoleForm, Done
from tenants.admin.page import Page
from tenants.admin.site import opens_own_transactions
from tenants.admin.visits import actor_of
from tenants.errors import Forbidden
from tenants.limits import URL_CHARACTERS
from tenants.model_choice import INSTRUCTION_CHARACTERS

_KEY_CHARACTERS = 1_000


def _answered(what: str, milliseconds: float) -> Done:
    return Done(f"{what} answered in {milliseconds:,.0f} ms.")


class TryLanguageModel(ConsoleForm):
    title = "Test the language model"
    button = "Test"
    explanation = "It is asked one short question, which counts as usage."

    def perform(self) -> Done:
        return _answered("The language model", model_trials.try_language_model(actor=self.actor))


class TryEmbedder(ConsoleForm):
    title = "Test the embedder"
    button = "Test"
    explanation = "It is given one short sentence."

    def perform(self) -> Done:
        return _answered("The embedder", model_trials.try_embedder(actor=self.actor))


class _ChoiceForm(ConsoleForm):
    def prepare(self) -> None:
        if not own_model.may_choose(self.actor):
            raise Forbidden("The operator of this installation sets this tenant's model.")


class ChooseModel(_ChoiceForm):
    title = "Choose a language model"
    explanation = "What end users say is sent to it, to find facts and to write summaries."

    address = forms.ChoiceField(
        help_text="The operator allows these. Each speaks OpenAI's protocol.",
        widget=widgets.UnfoldAdminSelectWidget,
    )
    name = fields.line(label="Model", help_text="As the provider names it.")
    api_key = forms.CharField(
        label="API key",
        required=False,
        max_length=_KEY_CHARACTERS,
        help_text="Stored encrypted, and never shown. Left empty, the stored one stays for as long "
        "as the address and the model do.",
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )
    instructions = fields.Paragraphs(
        rows=4,
        required=False,
        max_length=INSTRUCTION_CHARACTERS,
        help_text="What is worth remembering in your field, and what is not.",
    )

    def prepare(self) -> None:
        super().prepare()
        listed = own_model.allowed_addresses()
        if own_model.may_give_address():
            also = f", or one of: {', '.join(listed)}" if listed else ""
            self.fields["address"] = fields.line(
                max_length=URL_CHARACTERS,
                help_text=f"A public https://HOST/v1 that speaks OpenAI's protocol{also}.",
            )
        else:
            fields.offer(self.fields["address"], [(each, each) for each in listed])
        if current := access.language_model(self.actor):
            self.initial.update(
                address=current.base_url,
                name=current.name.removeprefix(own_model.PROTOCOL),
                instructions=current.instructions,
            )

    def perform(self) -> Done:
        given = (self.cleaned_data[each] for each in ("name", "address", "api_key", "instructions"))
        own_model.choose_model(*given, actor=self.actor)
        return Done("The model was saved. Test it to be sure.")


class GiveUpModel(_ChoiceForm):
    title = "Stop using this model"
    button = "Stop using it"
    explanation = "Its key is deleted. The installation's model, if there is one, takes its place."
    is_destructive = True

    def perform(self) -> Done:
        own_model.give_up_model(actor=self.actor)
        return Done("The tenant no longer has a model of its own.")


_FORMS: dict[str, type[ConsoleForm]] = {
    "choose": ChooseModel,
    "remove": GiveUpModel,
    "test": TryLanguageModel,
    "test_embedder": TryEmbedder,
}


class ModelsPage(Page):
    slug, heading, icon = "models", "Models", "memory"
    is_for_managers = True

    def more_urls(self) -> list[URLPattern]:
        return [self.route(f"{name}/", self._view_of(form), name) for name, form in _FORMS.items()]

    def view(self, request: HttpRequest) -> HttpResponse:
        actor = actor_of(request)
        own, shared = access.language_model(actor), settings.CONFIG.language_model
        facts: dict[str, object] = {}
        if own:
            facts = {"Model": code(own.name), "Chosen": "For this tenant"}
            if own_model.is_tenants_own(own):
                facts["Address"] = own.base_url
            facts["API key"] = "Stored, encrypted" if own.encrypted_key else "None of its own"
            facts["Instructions"] = own.instructions
        elif shared:
            facts = {"Model": code(shared.model), "Chosen": "For the whole installation"}
        context = {
            "facts": facts,
            "has_own": own is not None,
            "may_choose": own_model.may_choose(actor),
            "embedder": {"Model": code(actor.tenant.embedder)},
            "tenant": actor.tenant,
        }
        return self.render(request, "console/models.html", context)

    def _view_of(self, form_class: type[ConsoleForm]) -> Callable[[HttpRequest], HttpResponse]:
        @opens_own_transactions
        def view(request: HttpRequest) -> HttpResponse:
            form = form_class.from_request(request)
            if isinstance(outcome := form.submit(), Done):
                messages.success(request, outcome.message)
                return redirect(self.url())
            if form.non_field_errors() and not form.visible_fields():
                messages.error(request, str(form.non_field_errors()[0]))
                return redirect(self.url())
            return self.form_page(request, form)

        return view
