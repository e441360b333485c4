<?xml version="1.0" encoding="UTF-8"?>
<state name="Long Waits" showFilter="false"
       description="Requests that were waited for, or polled, for two seconds or more."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAA6ElEQVR4Xq1TSw6CMBDlALqyGONpvIOncdXCwoS0bEy8CMYbuGfhSYC92Nd2ACuzEV8ySXnzZjqfkiT/xl4ZIaTOhTK1tS5YDQ6+WP+BbVYerbix1jPWQBPHObhgaV5BeBNKH1J1XcFw9pz1Wc1Xkt35ktLNm0yfiBeyfMDoGz6qBDHEJ6FnOKqBBB9Kj7jKV6LzKYmB9Sh1lHIJXDvg65GUpnVkUawn2iHBtFxofAWmHYVcAlm6uaTKPCnJfAKmBQQh2Af4YTItzA8RcBvCNpS+O+3cELk1xmDXCCx6SIRFT5mw6Gf6BW9ePu6SNIdE8AAAAABJRU5ErkJggg==">
  <pageFilter kind="TYPE" type="nativescope.MpiWait"/>
  <topic value="nativescope_waits"/>
  <histogram groupBy="rank">
    <table sortColumn="MAXwaited:timespan">
      <column id="itemhistogram.key" width="300"/>
      <column id="MAXwaited:timespan" sortAscending="false" width="160"/>
    </table>
    <child parentGroupBy="rank" groupBy="place">
      <table sortColumn="MAXwaited:timespan">
        <column id="itemhistogram.key" width="560"/>
        <column id="MAXwaited:timespan" sortAscending="false" width="160"/>
      </table>
    </child>
  </histogram>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="rank:number" width="70"/>
      <column id="operation:text" width="130"/>
      <column id="peer:number" width="60"/>
      <column id="tag:number" width="60"/>
      <column id="communicator:text" width="130"/>
      <column id="waited:timespan" width="130"/>
      <column id="polled:boolean" width="130"/>
    </listSettings>
    <chartSettings barChartAttributes="waited:timespan;Maximum"/>
  </listAndChart>
</state>
