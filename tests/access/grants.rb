# A table for each wire, and for each need a user who has just enough and one who has too little.
create_namespace 'acl'
tables = %w[one two rest page java shell].map { |wire| "acl:#{wire}" }
tables.each do |table|
  create table, 'f', 'g'
  put table, 'r', 'f:q', 'shown', 1
  put table, 'r', 'g:q', 'hidden', 1
  %w[R W RW C A].each { |rights| grant "has-#{rights}", rights, table }
  grant 'has-sight', 'X', table, 'f', 'q'
  grant 'partial', 'RW', table, 'f'
  %w[spaceC spaceA].each { |need| grant "lacks-#{need}", 'RWXCA', table }
end
{ 'R' => 'WXC', 'W' => 'RXCA', 'RW' => 'WXCA', 'C' => 'RWX', 'A' => 'RWXC' }.each do |need, rights|
  grant "lacks-#{need}", rights
end
grant 'lacks-sight', 'RWXCA', '@default'
grant 'has-spaceC', 'C', '@acl'
grant 'has-spaceA', 'A', '@acl'
grant 'has-clusterR', 'R'
grant 'has-clusterA', 'A'
grant 'lacks-clusterR', 'RWXCA', '@acl'
grant 'lacks-clusterA', 'RWXCA', '@acl'
grant 'lacks-clusterA', 'RWXC'
