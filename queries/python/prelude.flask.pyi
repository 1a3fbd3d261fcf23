# Flask's proxies, which are written like modules but stand for objects of the project.

T = TypeVar("T")

class __Globals: ...

g: __Globals
current_user: object

def LocalProxy(find: Callable[[], T], *names, **options) -> T: ...
