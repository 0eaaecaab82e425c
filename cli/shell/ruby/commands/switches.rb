module Troupe
  module Switches
    # Returns the state before.
    def self.set(name, state)
      Server.request(:set_switch, switch: name, on: Check.flag(state, 'the state'))
    end

    def self.on?(name)
      Server.catalog['switches'][name]
    end

    def self.split_or_merge(type)
      raise Failure, 'only SPLIT or MERGE accepted for type!' unless %w[SPLIT MERGE].include?(type)

      type.downcase
    end
  end

  class Commands
    group 'switches'

    [
      ['balancer', 'balance_switch', 'balancer_enabled', 'Previous balancer state : '],
      ['snapshot_cleanup', 'snapshot_cleanup_switch', 'snapshot_cleanup_enabled',
       'Previous snapshot cleanup state : '],
      %w[normalizer normalizer_switch normalizer_enabled],
      %w[catalog_janitor catalogjanitor_switch catalogjanitor_enabled],
      %w[cleaner cleaner_chore_switch cleaner_chore_enabled]
    ].each do |switch, setter, getter, label|
      command "#{setter} true | false",
              "Sets the #{switch.tr('_', ' ')} switch, and returns its state before."
      define_method(setter) { |state| Output.answer(Switches.set(switch, state), label) }

      command getter, "Tells whether the #{switch.tr('_', ' ')} switch is on."
      define_method(getter) { Output.answer(Switches.on?(switch)) }
    end

    command "splitormerge_switch 'SPLIT' | 'MERGE', true | false",
            'Allows or forbids splits or merges, and returns the state before.'
    def splitormerge_switch(type, state)
      Output.answer(Switches.set(Switches.split_or_merge(type), state))
    end

    command "splitormerge_enabled 'SPLIT' | 'MERGE'", 'Tells whether splits or merges are allowed.'
    def splitormerge_enabled(type)
      Output.answer(Switches.on?(Switches.split_or_merge(type)))
    end

    command "compaction_switch true | false[, 'SERVER']",
            'Allows or forbids compactions on all servers, and shows the state before.'
    def compaction_switch(state, *servers)
      live = Servers.live
      named = servers.flatten.flat_map { |server| Servers.matching(server, live) }.uniq
      if named.size.between?(1, live.size - 1)
        raise Failure, 'the compaction switch holds for the whole cluster; name no server'
      end

      before = Switches.set('compaction', state)
      Output.heading('SERVER', 'PREV_STATE')
      live.each { |server| Output.columns(server['name'], before) }
      Output.row_count(live.size)
    end

    command "balancer ['force']",
            'Starts a round of the balancer, unless it is switched off, and tells which.'
    def balancer(force = 'force')
      Check.choice(force, 'the argument', %w[force])
      Output.answer(Server.request(:balance))
    end
  end
end
