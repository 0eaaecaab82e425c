# Regular expressions, for literals such as /^tmp_/ and for the commands that take a pattern.

class MatchData
  def initialize(text, spans)
    @text = text
    @spans = spans
  end

  def to_a
    @spans.map { |span| span && @text[span[0]...span[1]] }
  end

  def [](group)
    to_a[group]
  end

  def captures
    to_a.drop(1)
  end

  def begin(group)
    @spans[group][0]
  end

  def end(group)
    @spans[group][1]
  end

  def to_s
    self[0]
  end

  def inspect
    "#<MatchData #{to_s.inspect}>"
  end
end

class Regexp
  attr_reader :source

  def self.compile(source, flags = nil, _encoding = nil)
    new(source, flags)
  end

  def self.escape(text)
    text.gsub(/\W/) { |character| "\\#{character}" }
  end

  # A command's pattern, given as a string or a literal.
  def self.from(pattern)
    pattern.is_a?(Regexp) ? pattern : new(Troupe::Check.text(pattern, 'the pattern'))
  end

  def initialize(source, flags = nil)
    @source = source
    @flags = flags
    match?('')
  end

  def match(text, from = 0)
    spans = text && Native.search(pattern: @source, flags: @flags, text: text.to_s, from: from)
    found = spans && MatchData.new(text.to_s, spans)
    Native.set_global(:'$~', found)
    groups = found.to_a
    (1..9).each { |group| Native.set_global(:"$#{group}", groups[group]) }
    found
  end

  def match?(text)
    !Native.search(pattern: @source, flags: @flags, text: text).nil?
  end

  def match_whole?(text)
    !Native.search(pattern: @source, flags: @flags, text: text, whole: true).nil?
  end

  # Yields the text before each match and the match. Returns the text after the last.
  def each_match(text, limit = nil)
    done = from = count = 0
    while count != limit && (found = match(text, from))
      yield text[done...found.begin(0)], found
      done = found.end(0)
      from = done == found.begin(0) ? done + 1 : done
      count += 1
    end
    text[done..-1]
  end

  def =~(text)
    match(text)&.begin(0)
  end

  def ===(text)
    text.is_a?(String) && !match(text).nil?
  end

  def to_s
    "(?#{@flags}:#{@source})"
  end

  def inspect
    "/#{@source}/#{@flags}"
  end
end

class NilClass
  def to_a
    []
  end
end

class String
  alias sub_text sub
  alias gsub_text gsub
  alias split_at_text split

  def =~(pattern)
    pattern =~ self
  end

  def match(pattern)
    Regexp.from(pattern).match(self)
  end

  def match?(pattern)
    Regexp.from(pattern).match?(self)
  end

  def scan(pattern)
    pattern = Regexp.new(Regexp.escape(pattern)) if pattern.is_a?(String)
    all = []
    pattern.each_match(self) do |_, found|
      all << (found.captures.empty? ? found[0] : found.captures)
    end
    all
  end

  def sub(pattern, *replacement, &block)
    return sub_text(pattern, *replacement, &block) unless pattern.is_a?(Regexp)

    replace_matches(pattern, 1, *replacement, &block)
  end

  def gsub(pattern, *replacement, &block)
    return gsub_text(pattern, *replacement, &block) unless pattern.is_a?(Regexp)

    replace_matches(pattern, nil, *replacement, &block)
  end

  def split(*arguments)
    return split_at_text(*arguments) unless arguments.first.is_a?(Regexp)
    raise ArgumentError, 'split takes no limit with a regular expression' if arguments.size > 1

    parts = []
    rest = arguments.first.each_match(self) do |before, found|
      parts.push(before, *found.captures.compact) unless found.end(0) == 0
    end
    parts << rest
    parts.pop while parts.last == ''
    parts
  end

  def replace_matches(pattern, limit, replacement = nil)
    result = ''
    rest = pattern.each_match(self, limit) do |before, found|
      result << before
      result << (replacement ? replacement.with_groups(found) : yield(found[0]).to_s)
    end
    result << rest
  end

  # Fills in \1 and the like.
  def with_groups(found)
    gsub(/\\[\d\\]/) { |escape| escape[1] == '\\' ? '\\' : found[escape[1].to_i] }
  end
end
