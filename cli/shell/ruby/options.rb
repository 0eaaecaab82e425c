module Troupe
  # Each returns its argument in the form that is needed, or raises an error that says `what`.
  module Check
    class << self
      def refuse(what, needed, given)
        shown = given.inspect
        shown = "#{shown[0, 80]}..." if shown.size > 80
        raise Failure, "#{what} must be #{needed}, not #{shown}"
      end

      def text(given, what)
        given.is_a?(String) ? given : refuse(what, 'a string in quotes', given)
      end

      def table(given)
        given.is_a?(Hbase::Table) ? given.name : text(given, 'the table name')
      end

      def integer(given, what, minimum = nil)
        refuse(what, 'a whole number without quotes', given) unless given.is_a?(Integer)
        refuse(what, "at least #{minimum}", given) if minimum && given < minimum
        given
      end

      def flag(given, what)
        choice(given.to_s, what, %w[true false]) == 'true'
      end

      def choice(given, what, choices)
        choices.find { |choice| choice.casecmp?(given.to_s) } ||
          refuse(what, "one of #{choices.join(', ')}", given)
      end

      def hash_of(given, what)
        given.is_a?(Hash) ? given : refuse(what, "a hash such as {'name' => 'value'}", given)
      end

      # Milliseconds, a Time, or a time as the shell prints it.
      def stamp(given, what)
        stamp = case given
                when Integer then given
                when Time then given.to_milliseconds
                when String then Native.parse_stamp(given)
                end
        return stamp if stamp && stamp >= 0

        refuse(what, "milliseconds since 1970, or a time such as '2024-05-01T13:30:00.250'", given)
      end
    end
  end

  # A command's options. One that is not among `known` is refused by name.
  class Options
    SYNONYMS = { 'ENDROW' => 'STOPROW', 'ENDKEY' => 'STOPROW', 'STARTKEY' => 'STARTROW' }.freeze

    UNSERVED = {
      'VISIBILITY' => 'Troupe has no visibility labels',
      'AUTHORIZATIONS' => 'Troupe has no visibility labels',
      'ALL_METRICS' => 'the shell does not collect scan metrics',
      'METRICS' => 'the shell does not collect scan metrics',
      'COPROCESSOR' => 'Troupe cannot load Java classes'
    }.freeze

    # `limit: 1` and `LIMIT: 1` mean the same as `LIMIT => 1`.
    def self.name_of(key)
      name = key.is_a?(Symbol) ? key.to_s.upcase : key.to_s
      SYNONYMS.fetch(name, name)
    end

    def self.has?(hash, name)
      hash.keys.any? { |key| name_of(key) == name }
    end

    def initialize(given, known, owner = Shell.command_name)
      Check.refuse('the options', 'a hash of NAME => VALUE pairs', given) unless given.is_a?(Hash)
      @values = {}
      given.each do |key, value|
        name = Options.name_of(key)
        next if UNSERVED.key?(name) && value == false

        refuse_unknown(name, known, owner) unless known.include?(name)
        raise Failure, "the option #{name} is given twice; keep one" if @values.key?(name)

        @values[name] = value unless value.nil?
      end
    end

    def [](name)
      @values[name]
    end

    def key?(name)
      @values.key?(name)
    end

    # Each is nil if the option is absent.
    %i[text integer flag choice hash_of stamp].each do |kind|
      define_method(kind) do |name, *limits|
        Check.send(kind, @values[name], name, *limits) if key?(name)
      end
    end

    def at_most_one_of(*names)
      given = names.select { |name| key?(name) }
      raise Failure, "#{given.join(' and ')} cannot be used together; keep one" if given.size > 1
    end

    private

    def refuse_unknown(name, known, owner)
      reason = UNSERVED[name.upcase]
      raise Failure, "the option #{name} is not served: #{reason}; leave it out" if reason

      hint = Spelling.suggestion(name, known) || "; see help '#{Shell.command_name}'"
      raise Failure, "#{owner} has no option #{name}#{hint}"
    end
  end
end
