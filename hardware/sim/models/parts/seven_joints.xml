<!-- A 12 kg arm with 0.88 m from shoulder to wrist. Its controller cancels gravity. -->
<mujoco>
  <geom type="cylinder" size="0.075" fromto="0 0 0 0 0 0.1" mass="2" material="graphite"/>
  <include file="parts/mast.xml"/>
  <body name="turret" pos="0 0 0.1" gravcomp="1">
    <joint name="shoulder_pan" axis="0 0 1" range="-2.9 2.9"/>
    <geom type="cylinder" size="0.056" fromto="0 0 0.002 0 0 0.18" mass="2"/>
    <body name="shoulder" pos="0 0 0.18" gravcomp="1">
      <joint name="shoulder_lift" range="-1.8 1.8"/>
      <geom type="cylinder" size="0.06 0.062" zaxis="0 1 0" mass="1.5" material="graphite"/>
      <body name="upper_arm" gravcomp="1">
        <joint name="upper_arm_roll" axis="0 0 1" range="-2.9 2.9"/>
        <geom type="capsule" size="0.04" fromto="0 0 0.11 0 0 0.4" mass="2"/>
        <geom class="trim" type="cylinder" size="0.044" fromto="0 0 0 0 0 0.12" material="teal"/>
        <body name="forearm" pos="0 0 0.44" gravcomp="1">
          <joint name="elbow" range="0.05 2.8"/>
          <geom type="cylinder" size="0.048 0.05" zaxis="0 1 0" mass="1.2" material="graphite"/>
          <geom type="capsule" size="0.03" fromto="0 0 0.04 0 0 0.4" mass="1.2"/>
          <body name="wrist_mount" pos="0 0 0.44" gravcomp="1">
            <include file="parts/hand.xml"/>
          </body>
        </body>
      </body>
    </body>
  </body>
</mujoco>
