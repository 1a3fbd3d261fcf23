# Django's requests, and what its views and tests inherit. The members with foreign types are listed
# so that `request.GET.get(...)` and `self.client.get(...)` are no guesses.

from django.http import QueryDict
from django.contrib.sessions.backends.base import SessionBase
from django.test.client import Client

T = TypeVar("T")

class HttpRequest:
    user: __repository.__user
    GET: QueryDict
    POST: QueryDict
    FILES: QueryDict
    COOKIES: dict[str, str]
    META: dict[str, str]
    headers: dict[str, str]
    session: SessionBase
    body: str
    method: str
    path: str
    def auser(self) -> __repository.__user: ...

class WSGIRequest(HttpRequest): ...
class ASGIRequest(HttpRequest): ...

class Request(HttpRequest):
    data: QueryDict
    query_params: QueryDict

class View:
    request: HttpRequest
    kwargs: dict[str, str]

class TemplateView(View): ...
class RedirectView(View): ...
class ListView(View): ...
class DetailView(View): ...
class FormView(View): ...
class CreateView(View): ...
class UpdateView(View): ...
class DeleteView(View): ...

class APIView(View):
    request: Request

class SimpleTestCase:
    client: Client
    async_client: Client

class TransactionTestCase(SimpleTestCase): ...
class TestCase(SimpleTestCase): ...
class LiveServerTestCase(SimpleTestCase): ...
class APITestCase(SimpleTestCase): ...

def SimpleLazyObject(make: Callable[[], T]) -> T: ...
