module Troupe
  # Its message is one line that names the fix. `code` is the server's, if it came from there.
  class Failure < StandardError
    attr_reader :code

    def initialize(message, code = nil)
      super(message)
      @code = code
    end
  end

  # Explains mistakes in typing.
  module Spelling
    CURLY_QUOTES = %w[‘ ’ “ ”].freeze

    # Such as "; did you mean scan?", or nil.
    def self.suggestion(typed, names)
      return if typed.size > 64

      closest = names.min_by { |name| distance(typed.downcase, name.downcase) }
      allowed = typed.size > 5 ? 2 : 1
      return unless closest && distance(typed.downcase, closest.downcase) <= allowed

      "; did you mean #{closest}?"
    end

    # Insertions, deletions, changes, and swaps of neighbours.
    def self.distance(from, to)
      rows = [(0..to.size).to_a]
      from.size.times do |i|
        row = [i + 1]
        to.size.times do |j|
          costs = [rows[i][j + 1] + 1, row[j] + 1, rows[i][j] + (from[i] == to[j] ? 0 : 1)]
          swapped = i > 0 && j > 0 && from[i] == to[j - 1] && from[i - 1] == to[j]
          costs << rows[i - 1][j - 1] + 1 if swapped
          row << costs.min
        end
        rows << row
      end
      rows.last.last
    end

    # Names what a web page or a word processor has put into the text, or is nil.
    def self.pasted_character(text)
      if (quote = CURLY_QUOTES.find { |candidate| text.include?(candidate) })
        "#{quote} is a curly quote, as pasted from a web page; type straight quotes (' or \")"
      elsif text.include?("\u00A0")
        'there is a no-break space, as pasted from a web page; type plain spaces'
      end
    end
  end
end
