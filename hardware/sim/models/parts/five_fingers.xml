<!-- A 0.9 kg hand with four joints in each of five digits. The wrist is bent back, as a person's is
     to grasp, so that the fingertips meet on its axis. -->
<mujoco>
  <body name="hand" pos="0 0 0.08" gravcomp="1">
    <joint name="wrist_roll" class="small" axis="0 0 1" range="-3.1 3.1"/>
    <geom class="trim" type="cylinder" size="0.03" fromto="0 0 0 0 0 0.018" material="teal"/>
    <geom type="box" size="0.046 0.012 0.038" pos="0 0.021 0.044" euler="-0.58 0 0" mass="0.55"/>
    <geom class="trim" type="capsule" size="0.017" fromto="0.012 0 0.022 0.022 -0.02 0.05"
          material="shell"/>
    <site name="tool" pos="0 0 0.152" size="0.003" group="5"/>
    <body name="thumb_1" pos="0.022 -0.02 0.05" euler="0.6 -0.15 0" gravcomp="1" childclass="thumb">
      <joint name="thumb_spread" axis="0 1 0" range="-0.8 0.8"/>
      <joint name="thumb_1" range="-0.5 1.6"/>
      <geom fromto="0 0 0 0 0 0.052"/>
      <body name="thumb_2" pos="0 0 0.052" gravcomp="1">
        <joint name="thumb_2"/>
        <geom fromto="0 0 0 0 0 0.042" material="steel"/>
        <body name="thumb_3" pos="0 0 0.042" gravcomp="1">
          <joint name="thumb_3"/>
          <geom fromto="0 0 0 0 0 0.034" material="rubber"/>
        </body>
      </body>
    </body>
    <body name="index_1" pos="0.036 0.042 0.078" euler="-0.58 0 0" gravcomp="1" childclass="digit">
      <joint name="index_spread" axis="0 1 0" range="-0.35 0.35"/>
      <joint name="index_1" range="-0.5 1.6"/>
      <geom fromto="0 0 0 0 0 0.046"/>
      <body name="index_2" pos="0 0 0.046" gravcomp="1">
        <joint name="index_2"/>
        <geom fromto="0 0 0 0 0 0.03" material="steel"/>
        <body name="index_3" pos="0 0 0.03" gravcomp="1">
          <joint name="index_3"/>
          <geom fromto="0 0 0 0 0 0.025" material="rubber"/>
        </body>
      </body>
    </body>
    <body name="middle_1" pos="0.012 0.042 0.078" euler="-0.58 0 0" gravcomp="1" childclass="digit">
      <joint name="middle_spread" axis="0 1 0" range="-0.35 0.35"/>
      <joint name="middle_1" range="-0.5 1.6"/>
      <geom fromto="0 0 0 0 0 0.048"/>
      <body name="middle_2" pos="0 0 0.048" gravcomp="1">
        <joint name="middle_2"/>
        <geom fromto="0 0 0 0 0 0.031" material="steel"/>
        <body name="middle_3" pos="0 0 0.031" gravcomp="1">
          <joint name="middle_3"/>
          <geom fromto="0 0 0 0 0 0.026" material="rubber"/>
        </body>
      </body>
    </body>
    <body name="ring_1" pos="-0.012 0.042 0.078" euler="-0.58 0 0" gravcomp="1" childclass="digit">
      <joint name="ring_spread" axis="0 1 0" range="-0.35 0.35"/>
      <joint name="ring_1" range="-0.5 1.6"/>
      <geom fromto="0 0 0 0 0 0.048"/>
      <body name="ring_2" pos="0 0 0.048" gravcomp="1">
        <joint name="ring_2"/>
        <geom fromto="0 0 0 0 0 0.031" material="steel"/>
        <body name="ring_3" pos="0 0 0.031" gravcomp="1">
          <joint name="ring_3"/>
          <geom fromto="0 0 0 0 0 0.026" material="rubber"/>
        </body>
      </body>
    </body>
    <body name="little_1" pos="-0.036 0.042 0.078" euler="-0.58 0 0" gravcomp="1" childclass="digit">
      <joint name="little_spread" axis="0 1 0" range="-0.35 0.35"/>
      <joint name="little_1" range="-0.5 1.6"/>
      <geom fromto="0 0 0 0 0 0.044"/>
      <body name="little_2" pos="0 0 0.044" gravcomp="1">
        <joint name="little_2"/>
        <geom fromto="0 0 0 0 0 0.029" material="steel"/>
        <body name="little_3" pos="0 0 0.029" gravcomp="1">
          <joint name="little_3"/>
          <geom fromto="0 0 0 0 0 0.024" material="rubber"/>
        </body>
      </body>
    </body>
  </body>
</mujoco>
