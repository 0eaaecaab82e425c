# The parts of Ruby that runbooks use and mruby lacks.

class Interrupt < Exception; end

class SystemExit < Exception
  attr_reader :status

  def initialize(status)
    super('exit')
    @status = status
  end
end

ARGV = [].freeze
ENV = Native.environment.map { |entry| entry.split('=', 2).values_at(0, 1) }.to_h.freeze

module Kernel
  def sleep(seconds)
    Native.sleep_milliseconds((seconds * 1000).round)
    seconds.round
  end

  # Without a status, the shell's own: not zero if a script has met an error.
  def exit(status = nil)
    raise SystemExit.new({ true => 0, false => 1 }.fetch(status) { status && Integer(status) })
  end
  alias quit exit

  def abort(message = nil)
    $stderr.puts message if message
    exit 1
  end

  def warn(*messages)
    $stderr.puts(*messages)
  end

  def gets
    line = Native.read_line
    line && "#{line}\n"
  end

  def require(library)
    return true if %w[java time].include?(library)

    raise Troupe::Failure, "the shell's Ruby (mruby) cannot load the library '#{library}'"
  end

  alias uninterruptible_loop loop

  def loop
    return to_enum(:loop) unless block_given?

    uninterruptible_loop do
      Native.check_interrupt
      yield
    end
  end
end

# Reading the descriptor itself would lose what the shell has read ahead.
def STDIN.gets
  TOP_LEVEL.gets
end

module Enumerable
  def sum(start = 0)
    inject(start) { |total, item| total + (block_given? ? yield(item) : item) }
  end
end

class Range
  alias each_returning_first each

  # mruby's own returns the first element of a range of strings.
  def each(&block)
    enumerator = each_returning_first(&block)
    block ? self : enumerator
  end

  def step(stride)
    return to_enum(:step, stride) unless block_given?

    if first.is_a?(Numeric)
      first.step(last, stride) { |number| yield number unless exclude_end? && number == last }
    else
      each_with_index { |item, index| yield item if index % stride == 0 }
    end
    self
  end
end

# A string is bytes, whatever its encoding is said to be.
class String
  def inspect
    Native.literal(self)
  end

  def force_encoding(_name)
    self
  end

  def b
    dup
  end
end

class Time
  def self.parse(text)
    milliseconds = Native.parse_stamp(text.sub(' ', 'T').sub(' UTC', 'Z').delete(' '))
    unless milliseconds
      raise ArgumentError, "#{text.inspect} is not a time such as '2024-05-01 13:30'"
    end

    from_milliseconds(milliseconds)
  end

  def self.from_milliseconds(milliseconds)
    at(milliseconds.div(1000), milliseconds % 1000 * 1000)
  end

  def to_milliseconds
    to_i * 1000 + usec.div(1000)
  end

  def strftime(format)
    Native.format_time(stamp: to_milliseconds, format: format.gsub('%L', '%E3f'), utc: utc?)
  end
end
