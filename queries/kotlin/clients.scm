; What sends requests. These come before the routes, which use some of the same annotations.

; Declared clients: Feign, Spring's HTTP interfaces and MicroProfile. The interface is a group, whose functions send.

((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments
    (value_argument (simple_identifier) @_key "=" (_) @path))))) (class_body) @body)
  @route.group (#last-name? @_name "FeignClient") (#last-name? @_key "url") (#contains? @path "://" "${") (#set! also))
((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments
    (value_argument (simple_identifier) @_key "=" (_) @path)?)))) (class_body) @body)
  @route.group (#last-name? @_name "FeignClient") (#last-name? @_key "path") (#set! also))
((class_declaration (modifiers (annotation (constructor_invocation (user_type) @_name (value_arguments
    [(value_argument (simple_identifier) @_key "=" (_) @path) (value_argument . (_) @path .)])))) @check.modifiers (class_body) @body)
  @route.group (#last-name? @_name "RequestMapping" "HttpExchange" "Path") (#last-name? @_key "value" "path" "url")
  (#contains? @check.modifiers "FeignClient" "HttpExchange" "RegisterRestClient"))
((class_declaration (modifiers) @check.modifiers (class_body) @body) @route.group (#contains? @check.modifiers "RegisterRestClient"))
((class_declaration "interface" (class_body) @body) @route.group (#set! imports "org.springframework.web.service.annotation"))
((annotation [(user_type) @name (constructor_invocation (user_type) @name (value_arguments
    [(value_argument (simple_identifier) @_method "=" [(collection_literal (_)+ @method) (_) @method])
    (value_argument (simple_identifier) @_key "=" (_) @path) (value_argument . (_) @path .)]*))])
  @channel.send (#last-name? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping"
    "GetExchange" "PostExchange" "PutExchange" "PatchExchange" "DeleteExchange" "HttpExchange")
  (#last-name? @_key "value" "path" "url") (#last-name? @_method "method") (#inside? @channel.send "modifiers/function_declaration")
  (#set! channel "http") (#set! grouped) (#set! of_declaration))
((modifiers
    (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .))))?
    (annotation (user_type) @name)
    (annotation (constructor_invocation (user_type) @_name (value_arguments (value_argument (_) @path .))))?)
  @channel.send (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#last-name? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http") (#set! grouped) (#set! of_declaration))

; Retrofit, whose paths go below a base

((annotation (constructor_invocation (user_type) @name (value_arguments . (value_argument (_) @path .)))) @channel.send (#set! imports "retrofit2.http")
  (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http") (#set! template "$?/$1") (#set! of_declaration))

; RestTemplate and TestRestTemplate

((call_expression . (navigation_expression . (_) (navigation_suffix (simple_identifier) @name))
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#set! imports "org.springframework") (#set! channel "http")
  (#any-of? @name "getForObject" "getForEntity" "postForObject" "postForEntity" "postForLocation" "patchForObject" "headForHeaders" "optionsForAllow"))
((call_expression . (navigation_expression . (_) @object (navigation_suffix (simple_identifier) @name))
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#any-of? @name "put" "delete") (#set! channel "http") (#set! imports "org.springframework.web.client org.springframework.boot.test.web.client org.springframework.boot.resttestclient")
  (#set! from "org.springframework.web.client org.springframework.boot.test.web.client org.springframework.boot.resttestclient RestTemplate TestRestTemplate")
  (#set! also))
((call_expression . (navigation_expression . (_) (navigation_suffix (simple_identifier) @_name))
    (call_suffix (value_arguments . (value_argument (_) @path .) . (value_argument) @method)))
  @channel.send (#set! imports "org.springframework.http") (#any-of? @_name "exchange" "execute")
  (#last-name? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http"))

; WebClient, RestClient and WebTestClient

((call_expression
    . (navigation_expression
      . (call_expression . (navigation_expression (navigation_suffix (simple_identifier) @name)) (call_suffix) @_none)
      (navigation_suffix (simple_identifier) @_uri))
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#eq? @_none "()") (#eq? @_uri "uri") (#set! channel "http"))

; MockMvc with its builders or its DSL, and REST Assured

((call_expression . [(simple_identifier) @name (navigation_expression . (simple_identifier) @_class (navigation_suffix (simple_identifier) @name))]
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#set! imports "org.springframework.test.web.servlet.request org.springframework.restdocs.mockmvc io.restassured")
  (#ends-with? @_class "RequestBuilders" "RestAssured") (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "multipart")
  (#set! channel "http") (#set! method "POST"))
((call_expression . (navigation_expression . (simple_identifier) @object (navigation_suffix (simple_identifier) @name))
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#set! imports "org.springframework.test.web.servlet") (#set! from "org.springframework.test.web.servlet MockMvc")
  (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "multipart") (#set! channel "http") (#set! method "POST"))
((call_expression . (navigation_expression . (call_expression) @check.start (navigation_suffix (simple_identifier) @name))
    (call_suffix (value_arguments . (value_argument (_) @path .))))
  @channel.send (#set! imports "io.restassured") (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options")
  (#starts-with? @check.start "given(" "`when`(" "RestAssured")
  (#not-contains? @check.start ".then(" ".extract(" "Path()" ".get(" ".post(") (#set! channel "http"))
