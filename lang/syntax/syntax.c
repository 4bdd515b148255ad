/* Builds the syntax tree for the parser, and starts a parse. */
#include "lang/syntax/parser.h"

Name *name_intern(Reader *reader, const char *text, size_t length)
{
    g_autofree char *key = g_strndup(text, length);
    Name *name = g_hash_table_lookup(reader->names, key);

    if (!name) {
        name = ARENA_MAKE(reader->arena, Name, .text = key);
        g_hash_table_insert(reader->names, g_steal_pointer(&key), name);
        g_ptr_array_add(reader->name_list, name);
    }
    return name;
}

void scanner_error(Scanner *scanner, Location at, const char *format, ...)
{
    va_list arguments;

    if (!scanner->is_lost && scanner->reader->error_count++ < MAX_ERRORS) {
        va_start(arguments, format);
        report_error(at, "%s",
                     arena_vprintf(scanner->reader->arena, format, arguments));
        va_end(arguments);
        report_hint(at);
    }
}

Ast *node_new(Scanner *scanner, Ast node)
{
    const Ast *children[] = { node.a, node.b, node.c, node.d };

    node.has_call = node.kind == AST_CALL;
    node.has_return = node.kind == AST_RETURN;
    FOR_TABLE (first, children) {
        for (const Ast *child = *first; child; child = child->next) {
            node.depth = MAX(node.depth, child->depth + 1);
            node.has_call |= child->has_call;
            node.has_return |= child->has_return;
        }
    }
    if (node.depth > MAX_NESTING && !scanner->is_too_deep) {
        scanner->is_too_deep = true;
        scanner_error(scanner, node.at, "this nests more than %d deep",
                      MAX_NESTING);
    }
    return arena_copy(scanner->reader->arena, &node, sizeof(node));
}

Ast *node_number(Scanner *scanner, Location at, Int value)
{
    Expr *constant = ARENA_NEW(scanner->reader->arena, Expr, 1);

    *constant = expr_constant(at, value);
    return node_new(
        scanner, (Ast){ .kind = AST_NUMBER, .at = at, .constant = constant });
}

Ast *node_spanned(const Scanner *scanner, Ast *node)
{
    /* If the parser has read ahead to the next keyword, take the one before. */
    node->start = scanner->starts[scanner->starts[0] >= scanner->closed];
    node->end = scanner->closed;
    return node;
}

Nodes nodes_append(Nodes list, Ast *node)
{
    if (!node) {
        return list;
    }
    if (list.last) {
        list.last->next = node;
    }
    return (Nodes){ list.first ? list.first : node, node };
}

unsigned ast_count(const Ast *list)
{
    unsigned count = 0;

    for (; list; list = list->next) {
        count++;
    }
    return count;
}

Location ast_start(const Ast *node)
{
    bool is_enclosed = node->kind == AST_STRING || node->kind == AST_TUPLE ||
                       node->kind == AST_LIST;

    return node->a && !is_enclosed ? ast_start(node->a) : node->at;
}

static Ast *parse(Scanner scanner, const char *text)
{
    g_autoptr(GString) prose = g_string_new(NULL);

    scanner.cursor = scanner.counted = text;
    scanner.prose = prose;
    isa_parse(&scanner);
    return scanner.result;
}

Ast *parse_file(Reader *reader, const Source *source)
{
    Scanner scanner = {
        .reader = reader,
        .first_token = TOKEN_START_FILE,
        .position = { source, 1, 1 },
        .is_in_file = true,
        .modes = { { .mode = SCAN_CODE } },
    };

    return parse(scanner, source->text);
}

Ast *parse_encoding(Reader *reader, const char *text, Location at)
{
    Scanner scanner = {
        .reader = reader,
        .first_token = TOKEN_START_ENCODING,
        .position = at,
        .modes = { { .mode = SCAN_CODE }, { .mode = SCAN_ENCODING } },
        .top = 1,
    };

    return parse(scanner, text);
}
