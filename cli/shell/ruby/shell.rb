module Troupe
  # All that commands print goes through here, which escapes control codes.
  module Output
    class << self
      def line(text = '')
        Native.print_line(text.to_s)
      end

      def lines(text)
        text.split("\n").each { |one| line(one) }
        nil
      end

      def heading(left, right)
        Native.print_columns(left: left, right: right, heading: true)
      end

      def columns(left, right)
        Native.print_columns(left: left, right: right.to_s)
      end

      def row_count(count)
        line("#{count} row(s)")
      end

      # Prints and returns the value.
      def answer(value, label = nil)
        line("#{label}#{value}")
        value
      end

      def listing(title, names)
        line(title) if title
        names.each { |name| line(name) }
        row_count(names.size)
        names
      end

      # A line that answers neither way is left to be run, so a script loses no command.
      def confirm?(question)
        line
        line("#{question} (y/n)?")
        typed = Native.read_line
        answer = typed.to_s.strip.downcase
        return answer.start_with?('y') if %w[y yes n no].include?(answer)

        Native.unread_line(typed) if typed && !Shell.at_terminal?
        raise Failure, 'the next line of input must be y or n; nothing was changed'
      end
    end
  end

  # Holds a method for each command. `command`, just before one, gives its help.
  class Commands
    Entry = Struct.new(:group, :usage, :help)
    ALL = {}

    def self.group(name)
      @group = name
    end

    def self.command(usage, help)
      ALL[usage.split(' ').first] = Entry.new(@group, usage, help)
    end
  end

  # The session. The program calls `start`, `begin_statement`, a `show_` method, `completions` and
  # `exit_status`. The `show_` methods return whether to go on.
  module Shell
    UNCLOSED = 'the input ends within this statement; close its quote, bracket or block'.freeze

    class << self
      attr_reader :command_name, :address, :version

      def start(settings)
        @address, @version, @at_terminal, @stop_at_error =
          settings.values_at('address', 'version', 'at_terminal', 'stop_at_error')
        return unless @at_terminal

        Output.line("Troupe #{@version} at #{@address}. Type help for the commands, exit to leave.")
      end

      def at_terminal?
        @at_terminal
      end

      # As in HBase's shell, a command that fails prints its error and gives nil; a loop goes on.
      def run(name, arguments)
        Native.check_interrupt
        started = Time.now
        @command_name = name
        check_argument_count(name, arguments.size)
        Commands.new.send(name, *arguments)
      rescue StandardError => e
        raise e if @stop_at_error

        report(e.message)
      ensure
        Output.line(format('Took %.4f seconds', Time.now - started)) if started
      end

      def begin_statement(source, line)
        @source = source
        @line = line
        nil
      end

      def show_result(result)
        Output.line("=> #{result.inspect}") unless nil.equal?(result)
        true
      rescue Exception => e
        show_exception(e)
      end

      def show_exception(exception)
        case exception
        when SystemExit
          @exit_status = exception.status
          return false
        when Interrupt then Output.lines("\nInterrupted.")
        when Failure then report(exception.message)
        when NameError
          report(Spelling.pasted_character(exception.message) || exception.message)
        else report("#{exception.message} (#{exception.class})")
        end
        go_on?
      rescue StandardError
        report(exception.class)
        go_on?
      end

      def show_syntax_error(message, line, column)
        unclosed = message.include?('$end') || message.include?('end of file')
        @line += line - 1 unless unclosed
        problem = unclosed ? UNCLOSED : explain(message, column)
        report(Spelling.pasted_character(@source) || problem)
        go_on?
      end

      def exit_status
        @exit_status || (@failed && (@stop_at_error || !@at_terminal) ? 1 : 0)
      end

      # The word that is being typed, and then the words that it could become.
      def completions(typed)
        found = /(['"]?)([\w:-]*)\z/.match(typed)
        quoted = /\A(?:[^'"]|'[^']*'|"[^"]*")*(['"])([\w:.-]*)\z/.match(typed)
        word = quoted ? quoted[2] : found[2]
        names = candidates(typed, quoted && quoted[1], word)
        [word] + names.select { |name| name.start_with?(word) }.uniq.sort
      rescue StandardError
        []
      end

      # Prints an error and returns nil.
      def report(message)
        @failed = true
        Output.line("ERROR: #{message}#{" (line #{@line})" unless @at_terminal}")
      end

      private

      def go_on?
        !(@failed && @stop_at_error)
      end

      def explain(message, column)
        if message.start_with?('string too long')
          'a string in quotes holds at most 65,533 bytes; join shorter ones, or use File.read'
        elsif message.start_with?('syntax error')
          "#{message.split(', expecting').first} at column #{column}; " \
            'names take quotes, and commas go between arguments'
        else
          message
        end
      end

      def check_argument_count(name, count)
        kinds = Commands.instance_method(name).parameters.map(&:first)
        return if count >= kinds.count(:req) && (count <= kinds.size || kinds.include?(:rest))

        usage = Commands::ALL[name].usage
        raise Failure, "wrong number of arguments (#{count}); the form is #{usage}"
      end

      def candidates(typed, quote, word)
        return OPTION_NAMES if !quote && /\A[A-Z]/.match?(word)
        return Commands::ALL.keys + %w[help exit] unless quote

        command = typed.split(' ').first
        names =
          if command == 'help' then Commands::ALL.keys + Commands::ALL.values.map(&:group)
          elsif command.include?('namespace') then Server.catalog['namespaces'].keys
          elsif command.end_with?('_snapshot') then Server.snapshot_names
          else Server.table_names
          end
        names.map { |name| name + quote }
      end
    end
  end
end
