#include "cli/shell/line_editor.hpp"

#include <algorithm>
#include <clocale>
#include <cstdlib>

#include <histedit.h>

#include "protocol/model/owned.hpp"

namespace troupe::shell {

namespace {

constexpr int history_lines = 1000;

class line_editor final : public line_source {
public:
    line_editor(console& screen, completer complete)
        : screen_(screen), complete_(std::move(complete)) {
        // In any other locale libedit would drop or change what is typed beyond ASCII.
        // NOLINTBEGIN(concurrency-mt-unsafe): the client's thread uses neither of these.
        std::setlocale(LC_CTYPE, "C.UTF-8");
        if (const char* home = std::getenv("HOME")) {
            history_file_ = std::string(home) + "/.troupe_history";
        }
        // NOLINTEND(concurrency-mt-unsafe)

        history_.reset(history_init());
        HistEvent event;
        history(history_.get(), &event, H_SETSIZE, history_lines);
        history(history_.get(), &event, H_SETUNIQUE, 1);
        history(history_.get(), &event, H_LOAD, history_file_.c_str());

        editor_.reset(el_init("troupe", stdin, stdout, stderr));
        EditLine* editor = editor_.get();
        el_set(editor, EL_CLIENTDATA, this);
        el_set(editor, EL_EDITOR, "emacs");
        el_set(editor, EL_SIGNAL, 1);
        el_set(editor, EL_HIST, history, history_.get());
        el_set(editor, EL_PROMPT, &show_prompt);
        el_set(editor, EL_ADDFN, "complete", "Complete a name", &on_tab);
        el_set(editor, EL_BIND, "\t", "complete", nullptr);
        el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
        el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
        el_set(editor, EL_BIND, "\033[3~", "ed-delete-next-char", nullptr);
        el_source(editor, nullptr);
    }

private:
    static line_editor& owner_of(EditLine* editor) {
        void* owner = nullptr;
        el_get(editor, EL_CLIENTDATA, &owner);
        return *static_cast<line_editor*>(owner);
    }

    static char* show_prompt(EditLine* editor) {
        return owner_of(editor).prompt_.data();
    }

    static unsigned char on_tab(EditLine* editor, int /*key*/) {
        try {
            return owner_of(editor).complete_word();
        } catch (const std::exception&) {
            return CC_ERROR;
        }
    }

    unsigned char complete_word() {
        const LineInfo* line = el_line(editor_.get());
        const std::vector<std::string> words = complete_({line->buffer, line->cursor});
        if (words.size() < 2) {
            return CC_ERROR;
        }
        const std::string& first = words[1];
        const std::string common(first.begin(), std::ranges::mismatch(first, words.back()).in1);
        if (common.size() > words.front().size()) {
            el_insertstr(editor_.get(), common.substr(words.front().size()).c_str());
            return CC_REFRESH;
        }
        std::string choices = "\n";
        for (std::size_t index = 1; index < words.size(); ++index) {
            choices += words[index] + "  ";
        }
        console::write(choices + "\n");
        return CC_REDISPLAY;
    }

    std::optional<std::string> fetch(const std::string& prompt) override {
        prompt_ = prompt;
        screen_.forget_interrupt();
        int size = 0;
        const char* typed = el_gets(editor_.get(), &size);
        if (typed == nullptr) {
            console::write("\n");
            screen_.throw_if_interrupted();
            return std::nullopt;
        }
        std::string line = typed;
        if (line.ends_with('\n')) {
            line.pop_back();
        }
        remember(line);
        return line;
    }

    /// A history that cannot be saved is no reason to stop.
    void remember(const std::string& line) {
        if (line.find_first_not_of(' ') != std::string::npos) {
            HistEvent event;
            history(history_.get(), &event, H_ENTER, line.c_str());
            history(history_.get(), &event, H_SAVE, history_file_.c_str());
        }
    }

    console& screen_;
    completer complete_;
    std::string prompt_;
    std::string history_file_;
    owned<History, history_end> history_;
    owned<EditLine, el_end> editor_;
};

} // namespace

std::unique_ptr<line_source> open_line_editor(console& screen, completer complete) {
    return std::make_unique<line_editor>(screen, std::move(complete));
}

} // namespace troupe::shell
