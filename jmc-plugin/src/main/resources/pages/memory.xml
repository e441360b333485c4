<?xml version="1.0" encoding="UTF-8"?>
<state name="Process Memory" showFilter="false"
       description="The resident size of the process beside the parts that explain it."
       icon="iVBORw0KGgoAAAANSUhEUgAAABAAAAAQCAYAAAAf8/9hAAAAjElEQVR4XmNgGCgg3NgTjy5GNBBq6NESaej5gi5OFJBqaOACar4CxP/R5YgCwg0980GayTIA5G+YZpINgPmbsAENDWxAyZlAvEqibZIoSAjZ33gNEGntlwT68ShCUfcr0fqeEGR/4zRAqKnbEij4FF0RPgzXLNLYnQoU+ImugBBGGIBFkhg8nAygBAAAno34y0VUrZ8AAAAASUVORK5CYII=">
  <pageFilter kind="TYPE" type="nativescope.Memory"/>
  <topic value="nativescope_memory"/>
  <listAndChart selectedSubTab="1">
    <listSettings sortColumn="startTime:timestamp">
      <column id="startTime:timestamp" width="190"/>
      <column id="resident:memory" width="130"/>
      <column id="heapCommitted:memory" width="150"/>
      <column id="heapUsed:memory" width="130"/>
      <column id="nonHeap:memory" width="150"/>
      <column id="direct:memory" width="130"/>
      <column id="malloc:memory" width="130"/>
      <column id="allocatorKept:memory" width="170"/>
      <column id="stacks:memory" width="130"/>
      <column id="handles:number" width="150"/>
    </listSettings>
    <chartSettings lineChartAttributes="resident:memory,heapResident:memory,nonHeap:memory,jvmOther:memory,direct:memory,malloc:memory,allocatorKept:memory,stacks:memory"/>
  </listAndChart>
</state>
