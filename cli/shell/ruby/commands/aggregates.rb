module Troupe
  class Commands
    group 'aggregates'

    command "count 'TABLE'[, {OPTIONS}]", <<~HELP
      Counts the rows that scan would show with the same options, in all regions at once, and
      returns the number. It shows every 1,000th key if there are at most 100,000 rows. INTERVAL
      asks for such keys however many rows there are, which takes a scan.

        count 'users', FILTER => "ValueFilter(=, 'binary:Oslo')"
        count 'users', INTERVAL => 1000000
    HELP
    def count(table, options = {})
      options = { 'INTERVAL' => options } if options.is_a?(Integer)
      options = Options.new(options, Reads::SCAN + %w[INTERVAL])
      interval = options.integer('INTERVAL', 1)
      progress = interval ? { interval: interval } : { interval: 1000, quiet_above: 100_000 }
      request = Reads.scan(table, options).merge(batch: nil, allow_partial: nil) # Rows, not pieces.
      rows = Server.request(:count_rows, request.merge(progress))
      Output.row_count(rows)
      rows
    end

    meanings = { 'sum' => 'sum', 'min' => 'lowest', 'max' => 'highest', 'average' => 'mean' }
    meanings.each do |name, meaning|
      command "#{name} 'TABLE', 'FAMILY:QUALIFIER'[, {OPTIONS}]", <<~HELP
        Shows and returns the #{meaning} of a column's values, computed in all regions at once.
        Values are read as decimal text, or as counters if the column ends in :toLong. Others are
        counted and left out. The options are scan's STARTROW, STOPROW, ROWPREFIXFILTER, FILTER,
        TIMESTAMP, TIMERANGE and VERSIONS.

          #{name} 'orders', 'o:price', FILTER => "RowFilter(=, 'substring:-2024-')"
          #{name} 'pages', 'p:visits:toLong'
      HELP
      define_method(name) do |table, column, options = {}|
        Aggregate.show(name, table, column, options)
      end
    end
  end

  module Aggregate
    OPTIONS = (Reads::RANGE + Reads::CELLS - %w[COLUMN COLUMNS]).freeze

    class << self
      def show(name, table, column, options)
        options = Options.new(options, OPTIONS)
        totals = Server.request(:aggregate_column, request(table, column, options))
        values, skipped, answer = totals.values_at('values', 'skipped', name)
        refuse_format(column, skipped) if values == 0 && skipped > 0
        Output.line("#{name.upcase} = #{answer['text']}") if answer
        left_out = ", and #{skipped} left out that are not numbers" if skipped > 0
        Output.line("#{values} value(s)#{left_out}")
        answer && answer['number']
      end

      private

      def refuse_format(column, count)
        start = "none of the #{count} values of #{column} is"
        raise Failure, "#{start} a counter; for text leave out :toLong" if column.end_with?('Long')

        raise Failure, "#{start} decimal text; for counters use '#{column}:toLong'"
      end

      # A filter must see the row's other columns too.
      def request(table, text, options)
        column = Reads.converted_column(text)
        Check.refuse('the column', "'family:qualifier'", text) unless column[:qualifier]
        Check.choice(column[:converter] || 'toString', 'the converter', %w[toLong toString])
        request = Reads.scan(table, options)
        Regions.check_family(request, column[:family])
        request[:columns] = [column] unless request[:filter]
        request.merge(column).merge(counters: column[:converter] == 'toLong')
      end
    end
  end
end
