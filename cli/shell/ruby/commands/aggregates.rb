module Troupe
  class Commands
    group 'aggregates'

    command "count 'TABLE'[, {OPTIONS}]", <<~HELP
      Counts the rows that scan would show with the same options, in all regions at once, and returns
      the number. It shows every 1,000th key if there are at most 100,000 rows. INTERVAL asks for
      every so-manyth key however many there are, which takes a scan.

        count 'users', FILTER => "ValueFilter(=, 'binary:Oslo')"
        count 'users', INTERVAL => 1000000
    HELP
    def count(table, options = {})
      options = Options.new(options.is_a?(Integer) ? { 'INTERVAL' => options } : options, Reads::SCAN + %w[INTERVAL])
      interval = options.integer('INTERVAL', 1)
      progress = interval ? { interval: interval } : { interval: 1000, quiet_above: 100_000 }
      rows = Server.request(:count_rows, Reads.scan(table, options).merge(progress))
      Output.row_count(rows)
      rows
    end

    { 'sum' => 'sum', 'min' => 'lowest', 'max' => 'highest', 'average' => 'mean' }.each do |name, meaning|
      command "#{name} 'TABLE', 'FAMILY:QUALIFIER'[, {OPTIONS}]", <<~HELP
        Shows and returns the #{meaning} of a column's values, computed in all regions at once. Values are
        read as decimal text, or as counters if the column ends in :toLong. Others are counted and
        left out. The options are scan's STARTROW, STOPROW, ROWPREFIXFILTER, FILTER, TIMESTAMP,
        TIMERANGE and VERSIONS.

          #{name} 'orders', 'o:price', FILTER => "SingleColumnValueFilter('o', 'town', =, 'binary:Oslo', true, true)"
          #{name} 'pages', 'p:visits:toLong'
      HELP
      define_method(name) { |table, column, options = {}| Aggregate.show(name, table, column, options) }
    end
  end

  module Aggregate
    OPTIONS = (Reads::RANGE + Reads::CELLS - %w[COLUMN COLUMNS]).freeze

    class << self
      def show(name, table, column, options)
        totals = Server.request(:aggregate_column, request(table, column, Options.new(options, OPTIONS)))
        values, skipped, answer = totals.values_at('values', 'skipped', name)
        if values == 0 && skipped > 0
          fix = column.end_with?(':toLong') ? 'counters; for text leave out :toLong' : "decimal text; for counters use '#{column}:toLong'"
          raise Failure, "none of the #{skipped} values of #{column} is #{fix}"
        end
        Output.line("#{name.upcase} = #{answer['text']}") if answer
        Output.line("#{values} value(s)#{", and #{skipped} left out that are not numbers" if skipped > 0}")
        answer && answer['number']
      end

      private

      # A filter must see the row's other columns too.
      def request(table, text, options)
        column = Reads.converted_column(text)
        Check.refuse('the column', "'family:qualifier'", text) unless column[:qualifier]
        Check.choice(column[:converter] || 'toString', "an aggregate's converter", %w[toLong toString])
        request = Reads.scan(table, options)
        Regions.check_family(request, column[:family])
        request.merge(column).merge(columns: request[:filter] ? [] : [column], counters: column[:converter] == 'toLong')
      end
    end
  end
end
