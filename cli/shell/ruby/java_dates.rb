module Java
  class Date
    def initialize(milliseconds = System.currentTimeMillis)
      @milliseconds = Troupe::Check.integer(milliseconds, "a Date's time")
    end

    def getTime
      @milliseconds
    end

    def to_s
      Time.from_milliseconds(@milliseconds).strftime('%a %b %d %H:%M:%S %Z %Y')
    end
    alias toString to_s

    def inspect
      "#<Java::JavaUtil::Date #{self}>"
    end
  end

  # Parsing always starts at the first character.
  class ParsePosition
    def initialize(index)
      Troupe::Check.refuse('a ParsePosition', '0', index) unless index == 0
    end

    def inspect
      '#<Java::JavaText::ParsePosition 0>'
    end
  end

  class SimpleDateFormat
    CODES = {
      'yyyy' => '%E4Y', 'yy' => '%y', 'MMM' => '%b', 'MM' => '%m', 'dd' => '%d', 'EEE' => '%a',
      'HH' => '%H', 'mm' => '%M', 'ss' => '%S', 'ss.SSS' => '%E3S', 'Z' => '%z', 'XXX' => '%Ez',
      '%' => '%%'
    }.freeze

    def initialize(pattern)
      @pattern = pattern
      @format = pattern.gsub(/'[^']*'|%|ss\.SSS|([A-Za-z])\1*/) do |field|
        next field[1..-2].gsub('%', '%%') if field.start_with?("'")

        CODES[field] || Troupe::Check.refuse('a field', "one of #{CODES.keys.join(' ')}", field)
      end
    end

    def parse(text, _position = nil)
      milliseconds = Native.parse_time(text: text, format: @format)
      Date.new(milliseconds || Troupe::Check.refuse('the date', "like #{@pattern}", text))
    end

    def format(date)
      Native.format_time(stamp: date.is_a?(Date) ? date.getTime : date, format: @format)
    end

    def inspect
      "#<Java::JavaText::SimpleDateFormat #{@pattern}>"
    end
  end

  provide 'java.util.Date', Date
  provide 'java.text.ParsePosition', ParsePosition
  provide 'java.text.SimpleDateFormat', SimpleDateFormat
end
