#include "cli/shell/interpreter.hpp"

#include <map>

#include <mruby.h>
#include <mruby/array.h>
#include <mruby/compile.h>
#include <mruby/error.h>
#include <mruby/hash.h>
#include <mruby/irep.h>
#include <mruby/proc.h>
#include <mruby/string.h>
#include <mruby/variable.h>

#include "protocol/model/error.hpp"
#include "protocol/model/owned.hpp"

extern "C" const std::uint8_t troupe_shell_bytecode[];

namespace troupe::shell {

namespace {

using native_table = std::map<mrb_sym, interpreter::native>;

constexpr int max_value_nesting = 16;

// Reading Ruby's objects calls nothing that raises.

value from_ruby(mrb_state* ruby, mrb_value object, int depth = 0);

std::string text_of(mrb_state* ruby, mrb_value object) {
    if (mrb_symbol_p(object)) {
        mrb_int size = 0;
        const char* name = mrb_sym_name_len(ruby, mrb_symbol(object), &size);
        return {name, static_cast<std::size_t>(size)};
    }
    if (mrb_type(object) != MRB_TT_STRING) {
        throw error(error_code::invalid_argument, "expected a string, in quotes");
    }
    return {RSTRING_PTR(object), static_cast<std::size_t>(RSTRING_LEN(object))};
}

record fields_of(mrb_state* ruby, mrb_value hash, int depth) {
    using entry_list = std::vector<std::pair<mrb_value, mrb_value>>;
    entry_list entries;
    entries.reserve(static_cast<std::size_t>(mrb_hash_size(ruby, hash)));
    mrb_hash_foreach(
        ruby, mrb_hash_ptr(hash),
        [](mrb_state*, mrb_value key, mrb_value field, void* reserved) {
            static_cast<entry_list*>(reserved)->emplace_back(key, field);
            return 0;
        },
        &entries);

    record fields;
    for (const auto& [key, field] : entries) {
        fields.emplace_back(text_of(ruby, key), from_ruby(ruby, field, depth + 1));
    }
    return fields;
}

value from_ruby(mrb_state* ruby, mrb_value object, int depth) {
    if (depth > max_value_nesting) {
        throw error(error_code::too_large, "an argument is nested too deeply, or holds itself");
    }
    switch (mrb_type(object)) {
    case MRB_TT_FALSE:
        return mrb_nil_p(object) ? value() : value(false);
    case MRB_TT_TRUE:
        return true;
    case MRB_TT_INTEGER:
        return mrb_integer(object);
    case MRB_TT_FLOAT:
        return mrb_float(object);
    case MRB_TT_HASH:
        return fields_of(ruby, object, depth);
    case MRB_TT_ARRAY: {
        list items;
        for (mrb_int index = 0; index < RARRAY_LEN(object); ++index) {
            items.push_back(from_ruby(ruby, mrb_ary_entry(object, index), depth + 1));
        }
        return items;
    }
    default:
        return text_of(ruby, object);
    }
}

// Making Ruby's objects raises if memory runs out, so these frames hold nothing with a destructor.

mrb_value to_ruby(mrb_state* ruby, std::string_view text) {
    return mrb_str_new(ruby, text.data(), static_cast<mrb_int>(text.size()));
}

struct object_maker {
    mrb_state* ruby;

    mrb_value operator()(std::monostate /*nil*/) const {
        return mrb_nil_value();
    }

    mrb_value operator()(bool flag) const {
        return mrb_bool_value(flag);
    }

    mrb_value operator()(std::int64_t number) const {
        return mrb_int_value(ruby, number);
    }

    mrb_value operator()(double number) const {
        return mrb_float_value(ruby, number);
    }

    mrb_value operator()(const std::string& text) const {
        return to_ruby(ruby, text);
    }

    mrb_value operator()(const list& items) const {
        const mrb_value array = mrb_ary_new(ruby);
        for (const value& item : items) {
            mrb_ary_push(ruby, array, std::visit(*this, item.held()));
        }
        return array;
    }

    mrb_value operator()(const record& fields) const {
        const mrb_value hash = mrb_hash_new(ruby);
        for (const auto& [key, field] : fields) {
            mrb_hash_set(ruby, hash, to_ruby(ruby, key), std::visit(*this, field.held()));
        }
        return hash;
    }
};

/// A Ruby object, and how a native function ended with it.
struct native_ending {
    enum class kind : std::uint8_t { returned, failed, interrupted, raised };

    kind how;
    mrb_value object;
};

native_ending end_with(mrb_state* ruby, native_ending::kind how, value result) {
    mrb_bool raised = false;
    const mrb_value object = mrb_protect_error(
        ruby,
        [](mrb_state* inner, void* made) {
            return std::visit(object_maker{inner}, static_cast<const value*>(made)->held());
        },
        &result, &raised);
    return {raised ? native_ending::kind::raised : how, object};
}

native_ending run_native(mrb_state* ruby, mrb_value argument) noexcept {
    using enum native_ending::kind;
    try {
        const auto& function = static_cast<const native_table*>(ruby->ud)->at(mrb_get_mid(ruby));
        return end_with(ruby, returned, function(from_ruby(ruby, argument)));
    } catch (const shell::interrupted&) {
        return end_with(ruby, interrupted, {});
    } catch (const error& failure) {
        return end_with(ruby, failed, list{failure.what(), static_cast<int>(failure.code())});
    } catch (const std::exception& failure) {
        return end_with(ruby, failed, list{failure.what()});
    }
}

/// The body of every native function. It raises, so it holds nothing with a destructor.
mrb_value enter_native(mrb_state* ruby, mrb_value /*self*/) {
    mrb_value argument = mrb_nil_value();
    mrb_get_args(ruby, "|o", &argument);
    const native_ending ending = run_native(ruby, argument);
    if (ending.how == native_ending::kind::interrupted) {
        mrb_raise(ruby, mrb_class_get(ruby, "Interrupt"), "interrupted");
    }
    if (ending.how == native_ending::kind::failed) {
        RClass* failure = mrb_class_get_under(ruby, mrb_module_get(ruby, "Troupe"), "Failure");
        mrb_exc_raise(
            ruby, mrb_obj_new(ruby, failure, RARRAY_LEN(ending.object), RARRAY_PTR(ending.object)));
    }
    if (ending.how == native_ending::kind::raised) {
        mrb_exc_raise(ruby, ending.object);
    }
    return ending.object;
}

/// `Native.set_global(:name, object)`, for `$1` and the like, which Ruby code cannot assign.
mrb_value set_global(mrb_state* ruby, mrb_value /*self*/) {
    mrb_sym name = 0;
    mrb_value object = mrb_nil_value();
    mrb_get_args(ruby, "no", &name, &object);
    mrb_gv_set(ruby, name, object);
    return object;
}

/// Lets the collector have the objects that were made while it lived.
class arena_scope {
public:
    explicit arena_scope(mrb_state* ruby) : ruby_(ruby), mark_(mrb_gc_arena_save(ruby)) {}
    arena_scope(const arena_scope&) = delete;
    arena_scope& operator=(const arena_scope&) = delete;

    ~arena_scope() {
        mrb_gc_arena_restore(ruby_, mark_);
    }

private:
    mrb_state* ruby_;
    int mark_;
};

using parser_ptr = owned<mrb_parser_state, mrb_parser_free>;

} // namespace

// Called from outside any Ruby frame, mruby's entry points catch what is raised and return.
struct interpreter::state {
    mrb_state* ruby = mrb_open();
    mrbc_context* variables = mrbc_context_new(ruby);
    int known_variables = 0;
    mrb_int kept_slots = 0;
    native_table natives;

    ~state() {
        mrbc_context_free(ruby, variables);
        mrb_close(ruby);
    }

    parser_ptr parse(std::string_view source) const {
        variables->lineno = 1;
        variables->slen = known_variables; // Parsing adds those of code that may never run.
        return parser_ptr(mrb_parse_nstring(ruby, source.data(), source.size(), variables));
    }

    mrb_value take_exception() const {
        const mrb_value exception = mrb_obj_value(std::exchange(ruby->exc, nullptr));
        mrb_gc_protect(ruby, exception);
        return exception;
    }

    void throw_if_raised() const {
        if (ruby->exc != nullptr) {
            const mrb_value message = mrb_funcall(ruby, take_exception(), "inspect", 0);
            throw error(error_code::io_failed, "the shell cannot go on: " + text_of(ruby, message));
        }
    }

    /// Calls a method of `Troupe::Shell` with an array of arguments.
    value call(const char* method, mrb_value arguments) const {
        RClass* shell = mrb_module_get_under(ruby, mrb_module_get(ruby, "Troupe"), "Shell");
        const mrb_value result =
            mrb_funcall_argv(ruby, mrb_obj_value(shell), mrb_intern_cstr(ruby, method),
                             RARRAY_LEN(arguments), RARRAY_PTR(arguments));
        throw_if_raised();
        return from_ruby(ruby, result);
    }

    /// Runs at the top level, keeping the stack slots that hold the variables of earlier code.
    mrb_value execute(RProc* code) {
        known_variables = variables->slen;
        const mrb_int slots = code->body.irep->nlocals;
        REnv* captured = mrb_vm_ci_env(ruby->c->cibase);
        if (captured != nullptr && MRB_ENV_LEN(captured) < slots) {
            MRB_ENV_SET_LEN(captured, slots);
        }
        return mrb_vm_run(ruby, code, mrb_top_self(ruby), std::exchange(kept_slots, slots));
    }
};

interpreter::interpreter() : state_(std::make_unique<state>()) {
    state_->ruby->ud = &state_->natives;
    state_->variables->capture_errors = true;
    mrb_define_class_method(state_->ruby, mrb_define_module(state_->ruby, "Native"), "set_global",
                            set_global, MRB_ARGS_REQ(2));
}

interpreter::~interpreter() = default;

void interpreter::define(const char* name, native function) {
    mrb_state* ruby = state_->ruby;
    state_->natives.emplace(mrb_intern_cstr(ruby, name), std::move(function));
    mrb_define_class_method(ruby, mrb_define_module(ruby, "Native"), name, enter_native,
                            MRB_ARGS_OPT(1));
}

void interpreter::load_commands() {
    const arena_scope scope(state_->ruby);
    mrb_load_irep(state_->ruby, troupe_shell_bytecode);
    state_->throw_if_raised();
}

value interpreter::call(const char* method, const list& arguments) {
    const arena_scope scope(state_->ruby);
    return state_->call(method, object_maker{state_->ruby}(arguments));
}

bool interpreter::unfinished(std::string_view source) {
    const arena_scope scope(state_->ruby);
    const parser_ptr parsed = state_->parse(source);
    if (parsed->nerr == 0) {
        return false;
    }
    const std::string_view message = parsed->error_buffer[0].message;
    for (const char* sign : {"unexpected $end", "meets end of file", "before EOF"}) {
        if (message.find(sign) != std::string_view::npos) {
            return true;
        }
    }
    return false;
}

bool interpreter::run(const std::string& source, std::size_t line) {
    mrb_state* ruby = state_->ruby;
    const arena_scope scope(ruby);
    call("begin_statement", {source, line});

    const parser_ptr parsed = state_->parse(source);
    if (parsed->nerr != 0) {
        const mrb_parser_message& fault = parsed->error_buffer[0];
        return call("show_syntax_error", {fault.message, fault.lineno, fault.column}).truthy();
    }
    RProc* code = mrb_generate_code(ruby, parsed.get());
    if (code == nullptr) {
        return call("show_syntax_error", {"mruby cannot compile the statement", 1, 0}).truthy();
    }

    mrb_value result = state_->execute(code);
    const bool raised = ruby->exc != nullptr;
    if (raised) {
        result = state_->take_exception();
    }
    mrb_gc_protect(ruby, result);
    const mrb_value arguments = mrb_ary_new_from_values(ruby, 1, &result);
    return state_->call(raised ? "show_exception" : "show_result", arguments).truthy();
}

} // namespace troupe::shell
