name: Morning commute
type: congestion
resources:
  hill road:  {from: hills, to: bridge, cost: {polynomial: [4, 1/50]}}
  ring road:  {from: hills, to: centre, cost: 26}
  lake road:  {from: lake, to: bridge, cost: {polynomial: [3, 1/40]}}
  shore road: {from: lake, to: docks, cost: {polynomial: [9, 1/100]}}
  old bridge: {from: bridge, to: centre, cost: {polynomial: [2, 0, 1/10000]}}
  ferry:      {from: bridge, to: docks, cost: 7}
  tunnel:     {from: docks, to: centre, cost: {polynomial: [5, 1/50]}}
populations:
  east: {count: 400, source: hills, sink: centre}
  west: {count: 500, source: lake, sink: centre}
