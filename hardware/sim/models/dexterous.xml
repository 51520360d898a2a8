<!-- An 11 kg arm with seven joints and a five-fingered hand. Its controller cancels gravity. -->
<mujoco model="dexterous">
  <include file="parts/defaults.xml"/>
  <default>
    <default class="digit">
      <joint axis="1 0 0" range="0 1.7" armature="0.002" damping="0.01"/>
      <geom type="capsule" size="0.009" mass="0.02" priority="1" friction="1.2 0.01" condim="4"
            solref="0.01 1" solimp="0.98 0.999 0.001"/>
      <position kp="3" kv="0.1" forcerange="-1 1"/>
      <default class="thumb">
        <joint axis="-1 0 0" armature="0.005"/>
        <geom size="0.011" mass="0.03"/>
        <position kp="12" kv="0.35" forcerange="-3 3"/>
      </default>
    </default>
  </default>
  <worldbody>
    <body name="mount">
      <geom type="cylinder" size="0.075" fromto="0 0 0 0 0 0.1" mass="2" material="graphite"/>
      <body name="turret" pos="0 0 0.1" gravcomp="1">
        <joint name="shoulder_pan" axis="0 0 1" range="-2.9 2.9"/>
        <geom type="capsule" size="0.055" fromto="0 0 0.04 0 0 0.2" mass="2"/>
        <body name="shoulder" pos="0 0 0.23" gravcomp="1">
          <joint name="shoulder_lift" range="-1.8 1.8"/>
          <geom type="sphere" size="0.066" mass="1.4" material="teal"/>
          <body name="upper_arm" gravcomp="1">
            <joint name="upper_arm_roll" axis="0 0 1" range="-2.9 2.9"/>
            <geom type="capsule" size="0.042" fromto="0 0 0.12 0 0 0.39" mass="1.9"/>
            <geom class="trim" type="cylinder" size="0.045" fromto="0 0 0 0 0 0.13"/>
            <body name="forearm" pos="0 0 0.43" gravcomp="1">
              <joint name="elbow" range="0.05 2.8"/>
              <geom type="sphere" size="0.054" mass="1.1" material="teal"/>
              <geom type="capsule" size="0.032" fromto="0 0 0.04 0 0 0.38" mass="1.1"/>
              <body name="wrist_mount" pos="0 0 0.43" gravcomp="1">
                <joint name="wrist_pitch" class="small" range="-2.3 2.3"/>
                <geom type="sphere" size="0.04" mass="0.6" material="teal"/>
                <body name="wrist" gravcomp="1">
                  <joint name="wrist_yaw" class="small" axis="1 0 0" range="-1.7 1.7"/>
                  <geom type="capsule" size="0.026" fromto="0 0 0.05 0 0 0.06" mass="0.4"
                        material="steel"/>
                  <include file="parts/five_fingers.xml"/>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position class="large" joint="shoulder_pan"/>
    <position class="large" joint="shoulder_lift"/>
    <position class="large" joint="upper_arm_roll"/>
    <position class="large" joint="elbow"/>
    <position class="small" joint="wrist_pitch"/>
    <position class="small" joint="wrist_yaw"/>
    <position class="small" joint="wrist_roll"/>
    <position class="thumb" joint="thumb_spread"/>
    <position class="thumb" joint="thumb_1"/>
    <position class="thumb" joint="thumb_2"/>
    <position class="thumb" joint="thumb_3"/>
    <position class="digit" joint="index_spread"/>
    <position class="digit" joint="index_1"/>
    <position class="digit" joint="index_2"/>
    <position class="digit" joint="index_3"/>
    <position class="digit" joint="middle_spread"/>
    <position class="digit" joint="middle_1"/>
    <position class="digit" joint="middle_2"/>
    <position class="digit" joint="middle_3"/>
    <position class="digit" joint="ring_spread"/>
    <position class="digit" joint="ring_1"/>
    <position class="digit" joint="ring_2"/>
    <position class="digit" joint="ring_3"/>
    <position class="digit" joint="little_spread"/>
    <position class="digit" joint="little_1"/>
    <position class="digit" joint="little_2"/>
    <position class="digit" joint="little_3"/>
  </actuator>
  <keyframe>
    <key name="home" qpos="0 0.05 0 1.75 1.34 0 0  0 0.1 0.4 0.3
                           0 0.15 0.5 0.3  0 0.15 0.5 0.3  0 0.15 0.5 0.3  0 0.15 0.5 0.3"/>
  </keyframe>
</mujoco>
