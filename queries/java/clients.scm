; What sends requests. These come before the routes, which use some of the same annotations.

; Declared clients: Feign, Spring's HTTP interfaces and MicroProfile. The interface is a group, whose methods send.

((interface_declaration (modifiers (annotation name: (_) @_name arguments: (_ (element_value_pair key: (_) @_key value: (_) @path))))
    body: (_) @body)
  @route.group (#last-name? @_name "FeignClient") (#last-name? @_key "url") (#contains? @path "://" "${") (#set! also))
((interface_declaration (modifiers (annotation name: (_) @_name arguments: (_ (element_value_pair key: (_) @_key value: (_) @path)?)))
    body: (_) @body)
  @route.group (#last-name? @_name "FeignClient") (#last-name? @_key "path") (#set! also))
((interface_declaration (modifiers (annotation name: (_) @_name arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_key value: (_) @path) (string_literal) @path (identifier) @path (field_access) @path
    (binary_expression) @path (element_value_array_initializer) @path]))) @check.modifiers
    body: (_) @body)
  @route.group (#last-name? @_name "RequestMapping" "HttpExchange" "Path") (#last-name? @_key "value" "path" "url")
  (#contains? @check.modifiers "FeignClient" "HttpExchange" "RegisterRestClient"))
((interface_declaration (modifiers) @check.modifiers body: (_) @body) @route.group (#contains? @check.modifiers "RegisterRestClient"))
((interface_declaration body: (_) @body) @route.group (#set! imports "org.springframework.web.service.annotation"))
([(marker_annotation name: (_) @name) (annotation name: (_) @name arguments: (annotation_argument_list
    [(element_value_pair key: (_) @_method value: [(element_value_array_initializer (_)+ @method) (_) @method])
    (element_value_pair key: (_) @_key value: (_) @path) (string_literal) @path (identifier) @path (field_access) @path
    (binary_expression) @path (element_value_array_initializer) @path]*))]
  @channel.send (#last-name? @name "GetMapping" "PostMapping" "PutMapping" "PatchMapping" "DeleteMapping" "RequestMapping"
    "GetExchange" "PostExchange" "PutExchange" "PatchExchange" "DeleteExchange" "HttpExchange")
  (#last-name? @_key "value" "path" "url") (#last-name? @_method "method") (#inside? @channel.send "modifiers/method_declaration")
  (#set! channel "http") (#set! grouped) (#set! of_declaration))
((modifiers
    (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path]))?
    (marker_annotation name: (_) @name)
    (annotation name: (_) @_name arguments: (_ [(element_value_pair value: (_) @path) (_) @path]))?)
  @channel.send (#set! imports "jakarta.ws.rs javax.ws.rs") (#last-name? @_name "Path")
  (#last-name? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http") (#set! grouped) (#set! of_declaration))

; Retrofit, whose paths go below a base

((annotation name: (_) @name arguments: (_ [(element_value_pair value: (_) @path) (_) @path])) @channel.send (#set! imports "retrofit2.http")
  (#any-of? @name "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http") (#set! template "$?/$1") (#set! of_declaration))

; RestTemplate and TestRestTemplate

((method_invocation name: (_) @name arguments: (argument_list . (_) @path)) @channel.send (#set! imports "org.springframework")
  (#any-of? @name "getForObject" "getForEntity" "postForObject" "postForEntity" "postForLocation" "patchForObject" "headForHeaders" "optionsForAllow")
  (#set! channel "http"))
((method_invocation object: (_) @object name: (_) @name arguments: (argument_list . (_) @path)) @channel.send
  (#any-of? @name "put" "delete") (#set! channel "http") (#set! imports "org.springframework.web.client org.springframework.boot.test.web.client org.springframework.boot.resttestclient")
  (#set! from "org.springframework.web.client org.springframework.boot.test.web.client org.springframework.boot.resttestclient RestTemplate TestRestTemplate")
  (#set! also))
((method_invocation name: (_) @_name arguments: (argument_list . (_) @path . (_) @method . (_))) @channel.send
  (#any-of? @_name "exchange" "execute") (#set! imports "org.springframework.http") (#last-name? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS")
  (#set! channel "http"))

; WebClient, RestClient, WebTestClient and MockMvcTester

((method_invocation object: (method_invocation name: (_) @name arguments: (_) @_none) name: (_) @_uri arguments: (argument_list . (_) @path))
  @channel.send (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#eq? @_none "()") (#eq? @_uri "uri") (#set! channel "http"))
((method_invocation object: (method_invocation name: (_) @_name arguments: (argument_list . (_) @method .))
    name: (_) @_uri arguments: (argument_list . (_) @path))
  @channel.send (#set! imports "org.springframework") (#eq? @_name "method") (#eq? @_uri "uri") (#set! channel "http"))

; MockMvc

([
  (method_invocation !object name: (_) @name arguments: (argument_list . (_) @path))
  (method_invocation object: (identifier) @_class name: (_) @name arguments: (argument_list . (_) @path))
] @channel.send (#set! imports "org.springframework.test.web.servlet.request org.springframework.restdocs.mockmvc")
  (#ends-with? @_class "RequestBuilders") (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options" "multipart") (#set! channel "http") (#set! method "POST"))
((method_invocation name: (_) @_name arguments: (argument_list . (_) @method . (_) @path)) @channel.send
  (#set! imports "org.springframework.test.web.servlet.request org.springframework.restdocs.mockmvc")
  (#eq? @_name "request") (#last-name? @method "GET" "POST" "PUT" "PATCH" "DELETE" "HEAD" "OPTIONS") (#set! channel "http"))

; REST Assured. What follows the request has getters of the same names.

([
  (method_invocation !object name: (_) @name arguments: (argument_list . (_) @path))
  (method_invocation object: (_) @check.start name: (_) @name arguments: (argument_list . (_) @path))
] @channel.send (#set! imports "io.restassured") (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options")
  (#starts-with? @check.start "given(" "when(" "with(" "RestAssured")
  (#not-contains? @check.start ".then(" ".extract(" "Path()" ".as(" ".get(" ".post(") (#set! channel "http"))
((method_invocation object: (method_invocation name: (_) @_when) name: (_) @name arguments: (argument_list . (_) @path)) @channel.send
  (#set! imports "io.restassured") (#eq? @_when "when") (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#set! channel "http"))

; The client of JAX-RS, whose chain of calls spells the path

((method_invocation object: (method_invocation) @path name: (_) @name) @channel.send (#set! imports "jakarta.ws.rs javax.ws.rs")
  (#any-of? @name "get" "post" "put" "patch" "delete" "head" "options") (#contains? @path ".request(") (#not-contains? @path ".get(" ".post(" ".put(" ".delete(")
  (#set! channel "http"))

; MyBatis's statements and result maps, by their ids

((method_invocation object: (_) @object name: (_) @name arguments: (argument_list . (_) @path)) @channel.send
  (#set! imports "org.apache.ibatis.session org.mybatis.spring") (#set! from "org.apache.ibatis org.mybatis.spring")
  (#any-of? @name "selectOne" "selectList" "selectMap" "selectCursor" "insert" "update" "delete")
  (#set! channel "sql statement") (#set! edge "calls"))
((annotation name: (_) @_name arguments: (_ . (string_literal) @label)) @channel.send (#set! imports "org.apache.ibatis.annotations")
  (#eq? @_name "ResultMap") (#not-contains? @label ".") (#set! channel "result map") (#set! template "$?.$class.$1") (#set! edge "references"))
((annotation name: (_) @_name arguments: (_
    (element_value_pair value: (class_literal (_) @label))
    (element_value_pair value: (string_literal) @label)))
  @named (#set! imports "org.apache.ibatis.annotations") (#any-of? @_name "SelectProvider" "InsertProvider" "UpdateProvider" "DeleteProvider")
  (#set! template "$1.$2") (#set! edge "calls"))
