"""Django's change list, less its count of every row, with cells for console/list.html."""

from typing import Any

from django.contrib.admin.templatetags.admin_list import result_headers
from django.contrib.admin.utils import lookup_field
from django.contrib.admin.views.main import ChangeList
from django.db.models import Model
from django.http import HttpRequest

from tenants.admin.display import page_of, yes_or_no
from tenants.admin.paging import leaf_of


class Listing(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        self.leaf = leaf_of(self.queryset, request, self.list_per_page)
        self.result_list = self.leaf.rows
        self.result_count = self.full_result_count = len(self.result_list)
        self.can_show_all = self.multi_page = False

    @property
    def is_narrowed(self) -> bool:
        return bool(self.query or self.has_active_filters)

    def headers(self) -> list[dict[str, Any]]:
        return list(result_headers(self))

    def lines(self) -> list[tuple[str, list[tuple[str, object]]]]:
        """Each row's address, and its cells with their columns' titles."""
        columns = list(zip(self.list_display, self.headers(), strict=True))
        return [
            (page_of(row), [(header["text"], self._cell(name, row)) for name, header in columns])
            for row in self.result_list
        ]

    def _cell(self, name: Any, row: Model) -> object:
        field, _, value = lookup_field(name, row, self.model_admin)
        if field and field.choices:
            return dict(field.flatchoices).get(value, value)
        return yes_or_no(value) if isinstance(value, bool) else value
