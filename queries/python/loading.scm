; Code that is loaded or run by a name in a string.

((call function: (_) @_name arguments: (argument_list . (_) @path . [(keyword_argument value: (string) @path) (string) @path])) @named
  (#last-name? @_name "import_module") (#set! imports "importlib") (#set! template "$2$1") (#set! edge "imports"))
((call function: (_) @_name arguments: (argument_list . (_) @path)) @named
  (#last-name? @_name "import_module" "import_string" "resolve_name" "from_object" "config_from_object" "symbol_by_name")
  (#set! imports "importlib pkgutil django.utils werkzeug flask celery kombu") (#set! edge "imports"))
((call function: (_) @_name arguments: (argument_list . (identifier) @_own)) @named
  (#last-name? @_name "iter_modules" "walk_packages") (#eq? @_own "__path__") (#set! imports "pkgutil") (#set! template ".$?") (#set! edge "imports"))
((call function: (_) @_name arguments: (argument_list . (string) @path)) @named
  (#eq? @_name "uvicorn.run") (#set! imports "uvicorn") (#set! edge "references"))

; What a test replaces.
((call function: (_) @_name arguments: (argument_list . (string) @path)) @named
  (#any-of? @_name "patch" "mock.patch" "unittest.mock.patch" "mocker.patch" "monkeypatch.setattr")
  (#set! imports "unittest mock pytest pytest_mock") (#set! edge "references"))

; Entry points. Those of the other project files are served from `src/lang/python/entry_points.rs`.
((keyword_argument name: (_) @_key value: (_) @item) @named
  (#eq? @_key "entry_points") (#set! imports "setuptools distutils") (#set! edge "references"))
((call function: (_) @_name arguments: (argument_list [(keyword_argument name: (_) @_key value: (_) @path) (string) @path])) @channel.send
  (#last-name? @_name "entry_points" "iter_entry_points") (#last-name? @_key "group")
  (#set! imports "importlib importlib_metadata pkg_resources") (#set! channel "entry point") (#set! edge "references"))
((call function: (attribute object: (_) @_module) arguments: (argument_list . (list . (string) @path))) @channel.send
  (#eq? @_module "subprocess") (#set! imports "subprocess") (#set! channel "script"))

; Alembic. A revision needs those before it, and `env.py` runs them all.
((assignment left: (_) @_key right: (string) @path) @channel.serve
  (#eq? @_key "revision") (#set! imports "alembic") (#set! channel "alembic revision"))
((assignment left: (_) @_key right: (_) @item) @channel.send
  (#any-of? @_key "down_revision" "depends_on") (#set! imports "alembic") (#set! channel "alembic revision") (#set! edge "imports"))
((function_definition name: (_) @_name) @channel.serve
  (#any-of? @_name "upgrade" "downgrade") (#inside? @channel.serve "module") (#set! imports "alembic")
  (#set! channel "alembic step") (#set! template "any"))
((call function: (attribute attribute: (_) @name) @_callee) @channel.send
  (#any-of? @_callee "context.run_migrations" "command.upgrade" "command.downgrade" "alembic.command.upgrade")
  (#set! imports "alembic") (#set! channel "alembic step") (#set! template "any") (#set! edge "calls") (#set! also))
((call function: (attribute attribute: (_) @name) @_callee) @channel.send
  (#eq? @_callee "context.run_migrations") (#set! imports "alembic")
  (#set! channel "files") (#set! template "./versions/**/*.py") (#set! edge "imports"))

; Celery, and the queues that are written like it. A task goes by the path of its function, unless it is given a name.
((call function: (attribute object: [(identifier) (attribute) (call)] @object attribute: (_) @name) @_call) @hand_over
  (#ends-with? @_call ".delay" ".apply_async") (#set! runs "run") (#set! also))
((call function: (attribute object: [(identifier) (attribute)] @object attribute: (_) @name) @_call) @hand_over
  (#ends-with? @_call ".delay" ".apply_async" ".delay_on_commit" ".apply_async_on_commit" ".s" ".si" ".signature"
    ".send" ".send_with_options" ".enqueue" ".aenqueue" ".defer" ".defer_async"))
((decorator (call function: (_) @_name arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @path)))) @channel.serve
  (#last-name? @_name "task" "shared_task") (#last-name? @_key "name") (#set! channel "queue"))
((call function: (_) @name arguments: (argument_list . [(keyword_argument value: (_) @path) (_) @path])) @channel.send
  (#ends-with? @name "send_task") (#set! channel "queue") (#set! also))
((call function: (_) @_name arguments: (argument_list . [(keyword_argument value: (_) @path) (_) @path])) @named
  (#ends-with? @_name "send_task"))
((call function: (_) @name arguments: (argument_list . (string) @path)) @channel.send
  (#last-name? @name "signature") (#set! imports "celery") (#set! channel "queue") (#set! also))
((call function: (_) @_name arguments: (argument_list . (string) @path)) @named
  (#last-name? @_name "signature") (#set! imports "celery"))
([
  (assignment left: (_) @pattern right: (_) @item)
  (keyword_argument name: (_) @pattern value: (dictionary) @item)
] @channel.send (#ends-with? @pattern "BEAT_SCHEDULE" "beat_schedule") (#set! channel "queue") (#set! also))
([
  (assignment left: (_) @pattern right: (_) @item)
  (keyword_argument name: (_) @pattern value: (dictionary) @item)
] @named (#ends-with? @pattern "BEAT_SCHEDULE" "beat_schedule"))
((call function: (attribute attribute: (_) @name) @_call arguments: (_) @_arguments) @named
  (#ends-with? @_call ".autodiscover_tasks") (#not-starts-with? @_arguments "([") (#set! imports "celery") (#set! template "$?.tasks") (#set! edge "imports"))
((call function: (attribute) @_call arguments: (_) @item) @named
  (#ends-with? @_call ".autodiscover_tasks") (#set! imports "celery") (#set! template "$1.tasks") (#set! edge "imports"))
((keyword_argument name: (_) @_key value: (_) @item) @named
  (#any-of? @_key "include" "imports") (#set! imports "celery") (#set! edge "imports"))
