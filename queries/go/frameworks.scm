; Requests of net/http and httptest. A header and a query have a `Get` too, so a client goes by its name.

((call_expression function: (selector_expression operand: (_) @object field: (_) @name) arguments: (argument_list . (_) @path))
  @channel.send (#any-of? @name "Get" "Head" "Post" "PostForm") (#ends-with? @object "http" "client" "Client" "Client()")
  (#set! imports "net/http") (#set! from "net/http") (#set! channel "http"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (_) @method . (_) @path . (_) .))
  @channel.send (#eq? @_name "NewRequest") (#set! imports "net/http") (#set! from "net/http") (#set! channel "http"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (_) . (_) @method . (_) @path . (_) .))
  @channel.send (#eq? @_name "NewRequestWithContext") (#set! imports "net/http") (#set! from "net/http") (#set! channel "http"))

; Echo, whose middleware follows the handler.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (_) @path . [(identifier) (selector_expression) (call_expression) (func_literal)] @value))
  @route (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! keeps_slash)
  (#set! imports "github.com/labstack/echo") (#set! from "github.com/labstack/echo") (#set! takes "github.com/labstack/echo"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list
    . [(composite_literal body: (literal_value (_)+ @method)) (interpreted_string_literal) @method (selector_expression) @method]
    . (_) @path . [(identifier) (selector_expression) (call_expression) (func_literal)] @value))
  @route (#any-of? @_name "Add" "Match") (#set! keeps_slash)
  (#set! imports "github.com/labstack/echo") (#set! takes "github.com/labstack/echo"))

; Gin, and the routers that are spelled like it. Loggers have an `Any` too, and may come from a
; request's context, so without a slash only the handler tells.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (_) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! keeps_slash)
  (#set! from "gin github.com/gin-gonic/gin github.com/labstack/echo github.com/julienschmidt/httprouter github.com/cloudwego/hertz github.com/fasthttp/router github.com/uptrace/bunrouter")
  (#set! takes "github.com/gin-gonic/gin github.com/labstack/echo github.com/cloudwego/hertz github.com/valyala/fasthttp net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (_) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#eq? @name "Any") (#contains? @path "/" "*") (#set! keeps_slash)
  (#set! from "github.com/gin-gonic/gin github.com/labstack/echo") (#set! takes "github.com/gin-gonic/gin github.com/labstack/echo"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (_) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#eq? @name "Any") (#not-any-of? @object "slog" "zap") (#set! keeps_slash)
  (#set! imports "github.com/gin-gonic/gin github.com/labstack/echo") (#set! takes "github.com/gin-gonic/gin github.com/labstack/echo"))

; A method as the first argument: Gin, chi, Fiber, httprouter and grpc-gateway.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list
    . [(composite_literal body: (literal_value (_)+ @method)) (interpreted_string_literal) @method (selector_expression) @method]
    . (_) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#any-of? @_name "Handle" "Handler" "HandlerFunc" "Method" "MethodFunc" "HandlePath" "Match" "Add")
  (#contains? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" ".Method") (#set! keeps_slash)
  (#set! from "github.com/gin-gonic/gin github.com/go-chi/chi github.com/julienschmidt/httprouter")
  (#set! takes "github.com/gin-gonic/gin github.com/gofiber/fiber net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))

; chi and Fiber. Stores and caches have these methods too, and so has Fiber's context.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (interpreted_string_literal) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#any-of? @name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All") (#contains? @path "/") (#not-contains? @path "://")
  (#set! from "github.com/go-chi/chi github.com/gofiber/fiber github.com/kataras/iris")
  (#set! takes "github.com/gofiber/fiber github.com/kataras/iris net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (_) @path [(identifier) (selector_expression) (call_expression) (func_literal)] @value .))
  @route (#any-of? @name "Get" "Post" "Put" "Patch" "Delete" "Head" "Options" "All") (#not-contains? @path "ctx" "Context")
  (#set! imports "github.com/go-chi/chi github.com/gofiber/fiber github.com/kataras/iris")
  (#set! takes "github.com/gofiber/fiber github.com/kataras/iris net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . (_) @path . (func_literal) @body))
  @route.group (#eq? @_name "Route"))
((call_expression function: (selector_expression operand: (_) @object field: (_) @_name) arguments: (argument_list . (_) @path . (_) @value .))
  @route.mount (#any-of? @_name "Mount" "Route"))
((call_expression
  function: (selector_expression operand: (_) @object field: (_) @_name)
  arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal) (identifier) (selector_expression) (binary_expression) (call_expression)] @path))
  @route.router (#any-of? @_name "Group" "Party") (#not-eq? @object "slog"))

; net/http, whose methods gorilla/mux and chi share.

((call_expression
  function: (selector_expression operand: (_) @object field: (_) @name)
  arguments: (argument_list . (binary_expression left: (selector_expression) @method right: (_) @path) . (_) @value .))
  @route (#any-of? @name "Handle" "HandleFunc") (#starts-with? @method "http.Method") (#set! keeps_slash)
  (#set! from "net/http") (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression function: (selector_expression operand: (_) @object field: (_) @name) arguments: (argument_list . (_) @path . (_) @value .))
  @route (#any-of? @name "Handle" "HandleFunc") (#contains? @path "/") (#set! keeps_slash)
  (#set! from "http net/http github.com/gorilla/mux github.com/go-chi/chi")
  (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression function: (selector_expression operand: (_) @object field: (_) @name) arguments: (argument_list . (_) @path . (_) @value .))
  @route (#any-of? @name "Handle" "HandleFunc") (#not-contains? @path "ctx" "Context") (#set! keeps_slash)
  (#set! imports "net/http github.com/gorilla/mux github.com/go-chi/chi") (#set! from "net/http.NewServeMux net/http.ServeMux github.com/gorilla/mux github.com/go-chi/chi")
  (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression function: (selector_expression) @_name arguments: (argument_list . (_) @path . (_) @value .))
  @route.mount (#eq? @_name "http.StripPrefix"))

; gorilla/mux. Each link of a chain narrows the route, before or after the one with the handler.

((call_expression function: (selector_expression operand: (call_expression) @body field: (_) @_name) arguments: (argument_list (_)+ @method))
  @route.group (#eq? @_name "Methods"))
((call_expression function: (selector_expression operand: (_) @object field: (_) @_name) arguments: (argument_list . (_) @path .))
  @route.router (#eq? @_name "PathPrefix"))
((call_expression function: (selector_expression operand: (_) @object field: (_) @_name))
  @route.router (#eq? @_name "Subrouter"))
((call_expression
  function: (selector_expression
    operand: (call_expression
      function: (selector_expression
        operand: [
          (call_expression function: (selector_expression field: (_) @_methods) arguments: (argument_list (_)+ @method))
          (call_expression function: (selector_expression operand: (call_expression function: (selector_expression field: (_) @_methods) arguments: (argument_list (_)+ @method))))
          (_)
        ] @object
        field: (_) @_path)
      arguments: (argument_list . (_) @path .))
    field: (_) @name)
  arguments: (argument_list . (_) @value .))
  @route (#any-of? @name "Handler" "HandlerFunc") (#eq? @_path "Path") (#eq? @_methods "Methods") (#set! keeps_slash)
  (#set! from "github.com/gorilla/mux") (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression
  function: (selector_expression
    operand: (call_expression
      function: (selector_expression
        operand: (call_expression
          function: (selector_expression operand: (_) @object field: (_) @_path)
          arguments: (argument_list . (_) @path .))
        field: (_))
      arguments: [(argument_list (_)+ @method) (argument_list)])
    field: (_) @name)
  arguments: (argument_list . (_) @value .))
  @route (#any-of? @name "Handler" "HandlerFunc") (#eq? @_path "Path") (#contains? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS" ".Method")
  (#set! keeps_slash) (#set! from "github.com/gorilla/mux") (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))
((call_expression
  function: (selector_expression operand: (call_expression) @object field: (_) @name)
  arguments: (argument_list . (_) @value .))
  @route (#any-of? @name "Handler" "HandlerFunc") (#contains? @object ".PathPrefix(")
  (#set! from "github.com/gorilla/mux") (#set! takes "net/http.ResponseWriter net/http.Handler net/http.HandlerFunc"))

; A function that is handed the router of a `Route` adds its routes below that.

((call_expression function: (_) @value arguments: (argument_list (identifier)))
  @route.mount (#inside? @route.mount "expression_statement") (#set! grouped)
  (#set! imports "github.com/go-chi/chi github.com/gofiber/fiber"))
