openapi: 3.1.0
info:
  title: irscan serve
  version: "1"
  description: >-
    Searches and findings of a tree of LLVM IR. A path is as the server lists it, and may start with
    a slash. Lines and columns count from 1, and offsets from 0; columns and offsets count bytes. An
    empty parameter is an absent one, and a value may have 2,000 bytes. Later versions may add
    members to any reply. The header Irscan-Snapshot of a reply names the scan that it rests on, and
    differs after a rescan or a restart.
security: [{}, { token: [] }]

paths:
  /api/v1/search:
    get:
      summary: Search as OpenGrok does
      parameters:
        - $ref: "#/components/parameters/full"
        - { name: def, in: query, schema: { type: string }, description: "Names, where they are defined." }
        - { name: symbol, in: query, schema: { type: string }, description: Tokens in this very case. }
        - $ref: "#/components/parameters/pathQuery"
        - $ref: "#/components/parameters/type"
        - { name: projects, in: query, schema: { type: array, items: { type: string } }, description: Folders or names of roots. }
        - { name: maxresults, in: query, schema: { type: integer, default: 1000 }, description: In files. Only the size of a reply limits it. }
        - { name: maxhitsperfile, in: query, schema: { type: integer, default: 0 }, description: 0 means all. }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/sort"
      responses:
        "200": { description: The files and their lines., content: { application/json: { schema: { $ref: "#/components/schemas/OpenGrokResults" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/search:
    get:
      summary: Search with irscan's query language, with OpenGrok's fields, or with both
      parameters:
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/full"
        - { name: defs, in: query, schema: { type: string }, description: "Names, where they are defined." }
        - { name: refs, in: query, schema: { type: string }, description: Tokens in this very case. }
        - $ref: "#/components/parameters/pathQuery"
        - $ref: "#/components/parameters/type"
        - { name: project, in: query, schema: { type: array, items: { type: string } }, description: Folders or names of roots. }
        - { name: cause, in: query, schema: { type: string }, description: Only the files that /api/overview counts in the group of this name. }
        - $ref: "#/components/parameters/sort"
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/total"
      responses:
        "200":
          description: A page of files; by default 25.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Results"
                type: object
                required: [query]
                properties:
                  query: { type: string, description: "The query as it was understood, in irscan's language." }
        default: { $ref: "#/components/responses/Error" }

  /api/match:
    get:
      summary: Find instructions by a pattern, as irscan match does
      parameters:
        - { name: pattern, in: query, required: true, schema: { type: string }, example: "zext(icmp(_, _))" }
        - { name: where, in: query, schema: { type: string }, description: Only the files that this query finds. }
        - { name: ordered, in: query, schema: { type: boolean }, description: Never swap operands. }
        - { name: poison_lanes, in: query, schema: { type: boolean }, description: Let a literal match a splat that has poison lanes. }
        - $ref: "#/components/parameters/file"
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
        - $ref: "#/components/parameters/lines"
        - $ref: "#/components/parameters/context"
        - $ref: "#/components/parameters/total"
      responses:
        "200":
          description: A page of files; by default 25.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Results"
                type: object
                required: [unparsed]
                properties:
                  unparsed: { type: integer, description: "Modules that LLVM could not read; with total=none, only those met so far." }
        default: { $ref: "#/components/responses/Error" }

  /api/xref:
    get:
      summary: The definition and uses of a name, or of the name at a line and column
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/part"
        - { name: name, in: query, schema: { type: string }, example: "%sum" }
        - { name: function, in: query, schema: { type: string }, description: Narrows a name down. }
        - { name: line, in: query, schema: { type: integer } }
        - { name: column, in: query, schema: { type: integer } }
        - $ref: "#/components/parameters/version"
        - { name: near, in: query, schema: { type: integer }, description: "Without start, give the page on which this line falls." }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of lines; by default 1,000. The status is 404 when there is no such name.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                type: object
                required: [name, uses, definitions, lines]
                properties:
                  name: { type: string }
                  uses: { type: integer, description: The lines that only use it; on any page. }
                  definitions: { type: array, items: { $ref: "#/components/schemas/Reference" }, description: "On any page; the first 10,000." }
                  lines: { type: array, items: { $ref: "#/components/schemas/Reference" } }
        default: { $ref: "#/components/responses/Error" }

  /api/names:
    get:
      summary: Where the names that /api/xref knows are written in a file
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/part"
        - $ref: "#/components/parameters/version"
        - { name: start, in: query, schema: { type: integer, default: 0 }, description: How many lines to pass over. }
        - { name: limit, in: query, schema: { type: integer, default: 10000, maximum: 10000 }, description: In lines. }
      responses:
        "200":
          description: The names in order.
          content:
            application/json:
              schema:
                type: object
                required: [names]
                properties:
                  names:
                    type: array
                    items:
                      description: Its line and column, and where it begins and ends in the UTF-8 of that line as /api/file gives it.
                      type: array
                      items: { type: integer }
                      minItems: 4
                      maxItems: 4
        default: { $ref: "#/components/responses/Error" }

  /api/file:
    get:
      summary: A file's text, modules and lint findings
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/part"
      responses:
        "200": { description: The file., content: { application/json: { schema: { $ref: "#/components/schemas/File" } } } }
        default: { $ref: "#/components/responses/Error" }

  /raw/{path}:
    get:
      summary: A file's bytes, or the disassembly of its bitcode
      parameters:
        - { name: path, in: path, required: true, schema: { type: string } }
        - $ref: "#/components/parameters/part"
      responses:
        "200": { description: The text., content: { text/plain: { schema: { type: string } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/files:
    get:
      summary: The folders and then the files in a folder
      parameters:
        - $ref: "#/components/parameters/folder"
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of entries; by default 1,000.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                type: object
                required: [entries]
                properties:
                  entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
        default: { $ref: "#/components/responses/Error" }

  /api/diagnostics:
    get:
      summary: What LLVM said of the modules, in the order of their paths
      parameters:
        - $ref: "#/components/parameters/folder"
        - { name: rule, in: query, schema: { type: string } }
        - { name: verdict, in: query, schema: { $ref: "#/components/schemas/Verdict" } }
        - { name: status, in: query, schema: { $ref: "#/components/schemas/Status" } }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of diagnostics; by default 100.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                type: object
                required: [diagnostics]
                properties:
                  diagnostics:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Place"
                        - $ref: "#/components/schemas/Module"
                        - $ref: "#/components/schemas/Diagnostic"
        default: { $ref: "#/components/responses/Error" }

  /api/rules:
    get:
      summary: The rules that the tree triggers, most often triggered first, and their coverage
      parameters:
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { description: A page of rules; by default 1000., content: { application/json: { schema: { $ref: "#/components/schemas/Rules" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/checks:
    get:
      summary: The checks in the verifier's source, in the order of their lines
      parameters:
        - { name: family, in: query, schema: { type: string }, example: debug info }
        - { name: intrinsic, in: query, schema: { type: string }, description: Only those under its case., example: llvm.prefetch }
        - { name: covered, in: query, schema: { type: boolean }, description: "Only those that are, or are not, triggered. An ambiguous one counts as triggered." }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of checks; by default 10,000. There are none without the source.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                type: object
                required: [source, checks]
                properties:
                  source: { type: [string, "null"], description: The path of Verifier.cpp. }
                  checks: { type: array, items: { $ref: "#/components/schemas/Check" } }
        default: { $ref: "#/components/responses/Error" }

  /api/disagreements:
    get:
      summary: The modules to which the LLVMs of several --llvm give different verdicts or statuses
      description: Other routes go by the first LLVM.
      parameters:
        - { name: cause, in: query, schema: { type: string }, description: Only the modules with the cause of this name. }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { description: A page of modules; by default 100., content: { application/json: { schema: { $ref: "#/components/schemas/Disagreements" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/lint:
    get:
      summary: What irscan lint finds in the whole tree
      description: The first request after a scan starts the work. If that outlasts the time limit, the status is 503, the work goes on, and a later request gets its result.
      parameters:
        - { name: rule, in: query, schema: { type: string }, description: Only this rule's findings., example: lint/unused-prefix }
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": { description: A page of findings; by default 100., content: { application/json: { schema: { $ref: "#/components/schemas/Lint" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/intrinsic:
    get:
      summary: An intrinsic's signature, and where it is called and checked for
      parameters:
        - { name: name, in: query, required: true, schema: { type: string }, description: With or without "llvm." and a type suffix., example: masked.load }
        - { name: path, in: query, schema: { type: string }, description: Count only within this folder. }
      responses:
        "200": { description: The intrinsic., content: { application/json: { schema: { $ref: "#/components/schemas/Intrinsic" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/top:
    get:
      summary: The most used names, as irscan top counts them
      parameters:
        - { name: subject, in: query, schema: { enum: [intrinsic, op, type, pass, triple], default: intrinsic } }
        - $ref: "#/components/parameters/q"
        - $ref: "#/components/parameters/start"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: A page of counts; by default 100.
          content:
            application/json:
              schema:
                $ref: "#/components/schemas/Page"
                type: object
                required: [counts]
                properties:
                  counts:
                    type: array
                    items:
                      type: object
                      required: [name, count, files]
                      properties: { name: { type: string }, count: { type: integer }, files: { type: integer } }
        default: { $ref: "#/components/responses/Error" }

  /api/overview:
    get:
      summary: Counts for the deepest folder that holds every file
      responses:
        "200": { description: The counts., content: { application/json: { schema: { $ref: "#/components/schemas/Overview" } } } }
        default: { $ref: "#/components/responses/Error" }

  /api/complete:
    get:
      summary: What a half-typed word may become
      parameters:
        - { name: word, in: query, schema: { type: string }, example: "op:ze" }
        - { name: pattern, in: query, schema: { type: boolean }, description: The word stands in a pattern and not in a query. }
      responses:
        "200":
          description: The likeliest first.
          content:
            application/json:
              schema:
                type: object
                required: [completions]
                properties:
                  completions:
                    type: array
                    items:
                      type: object
                      required: [text, note]
                      properties: { text: { type: string }, note: { type: string } }
        default: { $ref: "#/components/responses/Error" }

  /healthz:
    get:
      summary: The server's state
      responses:
        "200":
          description: It is serving.
          content:
            application/json:
              schema:
                type: object
                required: [status, irscan, llvm, files, generation, scanning]
                properties:
                  status: { const: ok }
                  irscan: { type: string }
                  llvm: { type: string }
                  files: { type: integer }
                  generation: { $ref: "#/components/schemas/Generation" }
                  scanning: { type: boolean, description: A rescan is under way. }
        default: { $ref: "#/components/responses/Error" }

components:
  securitySchemes:
    token: { type: http, scheme: bearer, description: Needed when the server has a --token-file. }

  parameters:
    q: { name: q, in: query, schema: { type: string }, description: A query as irscan search takes it., example: "op:zext in:check" }
    full: { name: full, in: query, schema: { type: string }, description: An OpenGrok query for tokens in any case. }
    pathQuery: { name: path, in: query, schema: { type: string }, description: An OpenGrok query for parts of the path. }
    type: { name: type, in: query, schema: { type: string }, description: "ll, bc, mir, c, cxx, text or plain." }
    sort: { name: sort, in: query, schema: { enum: [fullpath, lastmodtime, relevancy], default: fullpath }, description: The most relevant file has the most matching lines. }
    file: { name: file, in: query, schema: { type: string }, description: Only the file of this path. }
    path: { name: path, in: query, required: true, schema: { type: string } }
    folder: { name: path, in: query, schema: { type: string }, description: A folder or a file; by default the top. }
    part: { name: part, in: query, schema: { type: string }, description: One of the file's parts; by default the first. }
    version: { name: version, in: query, schema: { type: string }, description: As /api/file gave it. The status is 409 if the text has changed since. }
    start: { name: start, in: query, schema: { type: integer, default: 0 }, description: How many results to pass over. }
    limit: { name: limit, in: query, schema: { type: integer, maximum: 10000 }, description: How many results to give. }
    lines: { name: lines, in: query, schema: { type: integer, default: 10 }, description: How many matching lines to give of each file. }
    context: { name: context, in: query, schema: { type: integer, default: 0, maximum: 100 }, description: Lines before and after each. }
    total:
      name: total
      in: query
      schema: { enum: [files, lines, none], default: files }
      description: What to count beyond the page. With none, the work ends once the page is full.

  responses:
    Error:
      description: >-
        400, a bad parameter or query; 401, no token; 403, a foreign Host; 404, no such file, name or
        route; 405, neither GET nor HEAD; 409, a file has changed; 414, too long an address; 422, no
        text to give, or a reply over 64 MB; 503, past the time limit. A request that has no token,
        and whose Accept header starts with text/html, gets a form in place of this.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
              where: { $ref: "#/components/schemas/Extent", description: The fault's place in the query or pattern. }
              parameter: { type: string, description: The one that holds the faulty query or pattern. }

  schemas:
    Verdict: { enum: [valid, broken-debug-info, invalid, parse-error, fatal, timeout, too-large] }
    Status: { enum: [ok, expected, unexpected, unknown] }
    Generation: { type: integer, description: Counts the scans; it grows when the tree has changed. }
    Extent: { type: array, items: { type: integer }, minItems: 2, maxItems: 2, description: From one byte offset to before another. }

    Place:
      type: object
      required: [path, address]
      properties:
        path: { type: string, description: Bytes that are not UTF-8 are U+FFFD here and in all other text. }
        address: { type: string, description: The path's own bytes in percent-encoding. }

    Page:
      type: object
      required: [start, next, total]
      properties:
        start: { type: integer }
        next: { type: [integer, "null"], description: The start of the next page. }
        total: { type: integer }

    Line:
      type: object
      required: [line, offset, text, hits]
      properties:
        line: { type: integer }
        offset: { type: integer, description: Of the line in the file or its disassembly. }
        text: { type: string, description: Whole and not escaped; without its line ending. }
        hits: { type: array, items: { $ref: "#/components/schemas/Extent" }, description: Within the UTF-8 of text. }
        context: { const: true, description: The line is only near a hit. }
        function: { type: string, description: The one that a hit of a pattern or of a query for IR lies in. }
        dump: { type: string, description: Likewise the dump of a log. }
        related:
          type: array
          description: The other instructions of a pattern.
          items: { type: object, required: [line, text], properties: { line: { type: integer }, text: { type: string } } }
        bindings: { type: object, additionalProperties: { type: string } }

    Reference:
      $ref: "#/components/schemas/Line"
      type: object
      required: [definition]
      properties: { definition: { type: boolean } }

    Skipped:
      type: array
      description: Files that were left out.
      items: { type: object, required: [path, reason], properties: { path: { type: string }, reason: { type: string } } }

    Results:
      type: object
      required: [start, next, total, files, skipped, notices, generation, milliseconds]
      properties:
        start: { type: integer }
        next: { type: [integer, "null"] }
        total:
          description: Null where the parameter total left it uncounted.
          type: object
          required: [files, lines]
          properties: { files: { type: [integer, "null"] }, lines: { type: [integer, "null"] } }
        files:
          type: array
          description: A file of several bitcode modules has an item for each that matches.
          items:
            $ref: "#/components/schemas/Place"
            type: object
            required: [part, count, lines]
            properties:
              part: { type: [string, "null"] }
              count: { type: integer, description: Matching lines; given or not. }
              lines: { type: array, items: { $ref: "#/components/schemas/Line" } }
              diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" }, description: The first ten of a file that matched by filters alone. }
        skipped: { $ref: "#/components/schemas/Skipped" }
        notices: { type: array, items: { type: string }, description: "Remarks on the search, such as that a project is unknown." }
        generation: { $ref: "#/components/schemas/Generation" }
        milliseconds: { type: integer }

    OpenGrokResults:
      type: object
      required: [time, resultCount, startDocument, endDocument, results]
      properties:
        time: { type: integer, description: In milliseconds. }
        resultCount: { type: integer, description: All the matching files. }
        startDocument: { type: integer }
        endDocument: { type: integer, description: The number of the last file given. }
        results:
          type: object
          propertyNames: { pattern: ^/ }
          additionalProperties:
            type: array
            items:
              type: object
              required: [line, lineNumber, tag]
              properties:
                line: { type: string, description: "HTML with the hits in <b>; three dots for a file that matched by path or type." }
                lineNumber: { type: string, pattern: "^[0-9]*$" }
                tag: { type: "null" }

    Module:
      type: object
      required: [part, variant, verdict, status, reason]
      properties:
        part: { type: [string, "null"] }
        variant: { type: [string, "null"] }
        verdict: { $ref: "#/components/schemas/Verdict" }
        status: { $ref: "#/components/schemas/Status" }
        reason: { type: [string, "null"] }

    Diagnostic:
      type: object
      required: [rule, severity, line, column, function, message, detail, hint, renumbered_detail, demangled, source, notes, left_out]
      properties:
        rule: { type: string }
        severity: { enum: [error, warning] }
        line: { type: [integer, "null"] }
        column: { type: [integer, "null"] }
        function: { type: [string, "null"] }
        message: { type: string }
        detail: { type: [string, "null"], description: The values that LLVM printed below its message. }
        hint: { type: [string, "null"] }
        renumbered_detail: { type: [string, "null"], description: "The detail with the file's own numbers, where LLVM's differ." }
        demangled: { type: [string, "null"], description: The function as its source language spells it. }
        source: { type: [string, "null"], description: Where the debug info says that the code came from. }
        notes:
          type: array
          items: { type: object, required: [message, line], properties: { message: { type: string }, line: { type: [integer, "null"] } } }
        left_out: { type: integer, description: Later diagnostics of this rule that were not kept. }

    FullModule:
      $ref: "#/components/schemas/Module"
      type: object
      required: [diagnostics]
      properties:
        diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }

    Disagreements:
      $ref: "#/components/schemas/Page"
      type: object
      required: [llvms, causes, modules]
      properties:
        llvms: { type: array, items: { type: string } }
        causes:
          type: array
          description: All of them, whatever the parameters. Those that are unexpected with some LLVM come first.
          items:
            type: object
            required: [name, modules, unexpected]
            properties: { name: { type: string }, modules: { type: integer }, unexpected: { type: boolean } }
        modules:
          type: array
          items:
            $ref: "#/components/schemas/Place"
            type: object
            required: [results]
            properties:
              results: { type: array, items: { $ref: "#/components/schemas/FullModule" }, description: One for each LLVM. }

    File:
      $ref: "#/components/schemas/Place"
      type: object
      required: [language, llvm, bytes, parts, part, modules, findings, text, version, changed, problem]
      properties:
        language: { enum: [ll, bc, mir, c, text] }
        llvm: { type: string, description: The one that judged the modules. }
        bytes: { type: integer }
        parts: { type: array, items: { type: string }, description: The bitcode modules of a file that holds several. }
        part: { type: [string, "null"], description: The one that text is of. }
        modules:
          type: array
          items:
            $ref: "#/components/schemas/FullModule"
            type: object
            required: [others]
            properties:
              others:
                type: array
                description: The results of those further LLVMs that disagree.
                items: { $ref: "#/components/schemas/FullModule", type: object, required: [llvm], properties: { llvm: { type: string } } }
        findings: { type: array, items: { $ref: "#/components/schemas/Diagnostic" }, description: Of the lint rules that are on by default. }
        text: { type: [string, "null"] }
        version: { type: [string, "null"], description: Differs whenever text does. }
        changed: { type: boolean, description: The file has changed since the scan that modules come from. }
        problem: { type: [string, "null"], description: Why some or all of the text is missing. }

    Summary:
      $ref: "#/components/schemas/Place"
      type: object
      required: [files, bytes, verdicts, verdict_files, statuses, status_files]
      properties:
        files: { type: integer }
        bytes: { type: integer }
        verdicts: { type: object, propertyNames: { $ref: "#/components/schemas/Verdict" }, additionalProperties: { type: integer } }
        verdict_files: { type: object, propertyNames: { $ref: "#/components/schemas/Verdict" }, additionalProperties: { type: integer }, description: The files that hold those modules. }
        status_files: { type: object, propertyNames: { $ref: "#/components/schemas/Status" }, additionalProperties: { type: integer } }
        statuses: { type: object, propertyNames: { $ref: "#/components/schemas/Status" }, additionalProperties: { type: integer } }

    Entry:
      $ref: "#/components/schemas/Summary"
      type: object
      required: [folder]
      properties: { folder: { type: boolean } }

    Overview:
      $ref: "#/components/schemas/Summary"
      type: object
      required: [llvm, notices, causes, groups, folders]
      properties:
        notices: { type: array, items: { type: string }, description: "What the counts do not cover, and whether failures point to another LLVM." }
        llvm: { type: string }
        causes:
          type: array
          description: Of unexpected results. FIELD:NAME is a filter of the query language.
          items:
            type: object
            required: [field, name, files]
            properties: { field: { enum: [rule, verdict] }, name: { type: string }, files: { type: integer } }
        groups:
          type: array
          description: The headings under which irscan scan lists the unexpected results, in its order. A log counts as one module, and modules on which the LLVMs disagree are left to /api/disagreements. /api/search?cause=NAME keeps to a group's files.
          items:
            type: object
            required: [name, modules, files]
            properties: { name: { type: string }, modules: { type: integer }, files: { type: integer } }
        folders: { type: array, items: { $ref: "#/components/schemas/Entry" } }

    Coverage:
      type: object
      required: [total, covered, ambiguous]
      properties:
        total: { type: integer }
        covered: { type: integer }
        ambiguous: { type: integer, description: Those of the covered checks whose message other checks share. }

    Rules:
      $ref: "#/components/schemas/Page"
      type: object
      required: [rules, sites, families]
      properties:
        rules:
          type: array
          items:
            type: object
            required: [id, message, hits, files, sites]
            properties:
              id: { type: string }
              message: { type: string }
              hits: { type: integer }
              files: { type: integer }
              sites:
                type: array
                description: Its checks in Verifier.cpp.
                items: { type: object, required: [line, function], properties: { line: { type: integer }, function: { type: string } } }
        sites:
          description: Null without the verifier's source.
          oneOf: [{ type: "null" }, { type: object, $ref: "#/components/schemas/Coverage" }]
        families:
          type: array
          items:
            $ref: "#/components/schemas/Coverage"
            type: object
            required: [name, rules]
            properties:
              name: { type: string }
              rules: { type: array, items: { type: string } }

    Check:
      type: object
      required: [file, line, function, family, cases, coverage, same_message_lines, rule, message, code, tests]
      properties:
        line: { type: integer }
        function: { type: string }
        family: { type: string }
        cases: { type: array, items: { type: string }, description: The intrinsics or opcodes whose case it stands under. }
        coverage: { enum: [covered, ambiguous, uncovered] }
        file: { type: string }
        same_message_lines: { type: array, items: { type: integer } }
        rule: { type: string }
        message: { type: string }
        code: { type: string }
        tests:
          type: array
          description: The files that trigger it, each with its first such line.
          items:
            $ref: "#/components/schemas/Place"
            type: object
            required: [line]
            properties: { line: { type: [integer, "null"] } }

    Lint:
      $ref: "#/components/schemas/Page"
      type: object
      required: [rules, findings, skipped]
      properties:
        rules:
          type: array
          description: All that have findings, whatever the parameters; the one with most comes first.
          items:
            type: object
            required: [id, summary, help, findings, files]
            properties: { id: { type: string }, summary: { type: string }, help: { type: string }, findings: { type: integer }, files: { type: integer } }
        findings:
          type: array
          items: { allOf: [{ $ref: "#/components/schemas/Place" }, { $ref: "#/components/schemas/Diagnostic" }] }
        skipped: { $ref: "#/components/schemas/Skipped" }

    Tally:
      type: object
      required: [lines, files]
      properties: { lines: { type: integer }, files: { type: integer } }

    Uses:
      $ref: "#/components/schemas/Place"
      type: object
      required: [calls, checks]
      properties:
        calls: { $ref: "#/components/schemas/Tally", description: "What intrinsic:NAME finds there." }
        checks: { $ref: "#/components/schemas/Tally", description: "What intrinsic:NAME in:check finds there." }

    Intrinsic:
      $ref: "#/components/schemas/Uses"
      description: Its path is the deepest folder that holds all the uses.
      type: object
      required: [name, known, overloaded, declarations, example, entries]
      properties:
        name: { type: string, description: With "llvm." and without a type suffix. }
        known: { type: boolean, description: LLVM has an intrinsic of this name. }
        overloaded: { type: boolean }
        declarations: { type: array, items: { type: string }, description: "Up to four, as LLVM prints them for the smallest valid module that calls it." }
        example:
          description: If there are no declarations, a line of the tree that declares it, or else calls it, or else checks for it.
          oneOf:
            - type: "null"
            - type: object
              required: [path, address, part, line, text]
              properties:
                path: { type: string }
                address: { type: string }
                part: { type: [string, "null"] }
                line: { type: integer }
                text: { type: string }
        entries:
          type: array
          description: The folders and files in that folder that have uses.
          items:
            $ref: "#/components/schemas/Uses"
            type: object
            required: [folder]
            properties: { folder: { type: boolean } }
